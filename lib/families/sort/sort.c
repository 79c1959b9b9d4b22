#include "families/sort/sort.h"

#include "base/integers.h"
#include "families/copy/copy.h"
#include "families/sort/plan.h"

static bool are_one(const operand *a, const operand *b)
{
    for (int axis = 0; axis < a->view.rank; axis++) {
        if (a->view.shape[axis] > 1 && a->view.strides[axis] != b->view.strides[axis]) return false;
    }
    return a->memory == b->memory && a->view.offset == b->view.offset;
}

// A temporary array whose lines along `axis` are contiguous.
static ndcl_status take_rows(op_call *call, int type, const ndcl_array *like, int axis,
                             operand *rows)
{
    int64_t model[NDCL_MAX_RANK];
    for (int other = 0; other < like->rank; other++)
        model[other] = other == axis ? 1 : 1 + like->rank - other;
    return take_temporary_like(call, type, ndcl_shape_of(*like), model, rows);
}

static ndcl_status take_any_scratch(op_call *call, int64_t bytes, buffer **scratch)
{
    *scratch = NULL;
    return bytes ? take_scratch(call, bytes, scratch) : NDCL_OK;
}

static ndcl_status launch_sort(op_call *call, sort_request request, const operand *keys,
                               const operand *home, bool keeps_keys, const operand *indices)
{
    const sort_problem problem = {
        {home ? &home->view : NULL, &keys->view, indices ? &indices->view : NULL},
        request,
        keeps_keys,
        .in_place = home && are_one(home, keys)};
    sort_plan plan;
    plan_sort(&plan, &problem, traits_of(call->stream));

    buffer *spare, *spare_indices, *tables, *workspace;
    TRY(take_any_scratch(call, plan.spare_bytes, &spare));
    TRY(take_any_scratch(call, plan.spare_index_bytes, &spare_indices));
    TRY(take_any_scratch(call, plan.table_bytes, &tables));
    TRY(take_any_scratch(call, plan.workspace_bytes, &workspace));
    const buffer_list buffers = {{home ? home->memory : NULL, keys->memory,
                                  indices ? indices->memory : NULL, spare, spare_indices, tables,
                                  workspace}};
    for (int pass = 0; pass < plan.passes; pass++) {
        for (int launch = 0; launch < plan.launch_count; launch++)
            TRY(add_step(call, select_launch(&plan, pass, launch), buffers));
    }
    return NDCL_OK;
}

// Whether the array's lines are closer to each other in memory than a line's elements are.
static bool has_columns(const operand *array, int axis)
{
    for (int other = 0; array && other < array->view.rank; other++) {
        const int64_t stride = magnitude(array->view.strides[other]);
        if (array->view.shape[other] > 1 && stride && stride < magnitude(array->view.strides[axis]))
            return true;
    }
    return false;
}

static operand part_of(const operand *array, int axis, int64_t start, int64_t length)
{
    operand part = *array;
    narrow_axis(&part.view, axis, start, length);
    return part;
}

// Long columns are sorted as rows. Half of them at a time need no more scratch than rows would.
static ndcl_status sort_as_rows(op_call *call, sort_request request, const operand *keys,
                                const operand *sorted, const operand *indices)
{
    const int64_t *shape = keys->view.shape;
    int cut = request.axis == 0;
    for (int axis = 0; axis < keys->view.rank; axis++) {
        if (axis != request.axis && shape[axis] > shape[cut]) cut = axis;
    }

    const int held = call->held_count;
    for (int64_t start = 0, half = shape[cut] / 2; start < shape[cut]; start += half) {
        if (start > 0) TRY(run_and_let_go(call, held));
        const int64_t length = smaller(half, shape[cut] - start);
        operand part = part_of(keys, cut, start, length), rows, index_rows;
        TRY(take_rows(call, keys->view.type, &part.view, request.axis, &rows));
        if (indices)
            TRY(take_rows(call, indices->view.type, &part.view, request.axis, &index_rows));
        TRY(copy_operand(call, &rows, &part));
        TRY(launch_sort(call, request, &rows, &rows, sorted, indices ? &index_rows : NULL));
        if (sorted) {
            part = part_of(sorted, cut, start, length);
            TRY(copy_operand(call, &part, &rows));
        }
        if (indices) {
            part = part_of(indices, cut, start, length);
            TRY(copy_operand(call, &part, &index_rows));
        }
    }
    return NDCL_OK;
}

ndcl_status sort_operand(op_call *call, sort_request request, const operand *keys,
                         const operand *sorted, const operand *indices)
{
    if (!sorted && !indices) return NDCL_OK;
    if (element_count(&keys->view) == 0)
        return launch_sort(call, request, keys, sorted, sorted, indices);

    const int axis = request.axis, type = keys->view.type;
    const bool in_the_way = (indices && operands_overlap(indices, keys)) ||
                            (sorted && operands_overlap(sorted, keys) && !are_one(sorted, keys));
    const operand *home = sorted;
    operand own;
    if (in_the_way) {
        if (!sorted) TRY(take_rows(call, type, &keys->view, axis, &own));
        home = sorted ? sorted : &own;
        TRY(copy_operand(call, home, keys));
        keys = home;
    }

    if (!sorts_whole_lines(&keys->view, axis, indices, traits_of(call->stream))) {
        if (has_columns(keys, axis) || has_columns(sorted, axis) || has_columns(indices, axis))
            return sort_as_rows(call, request, keys, sorted, indices);
        if (!home) TRY(take_rows(call, type, &keys->view, axis, &own));
        home = home ? home : &own;
    }
    return launch_sort(call, request, keys, home, sorted, indices);
}
