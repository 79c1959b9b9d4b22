// Taking the elements that a mask selects, and putting others in their place.
#include "base/integers.h"
#include "families/copy/copy.h"
#include "families/mask/mask.h"
#include "families/mask/plan.h"
#include "transfer/host_input.h"
#include "view/scalar.h"

#include <ndcl_index.h>
#include <string.h>

// Where fewer than one element in this many moves, transposing the whole array does not pay.
enum { SPARSE = 8 };

// An array, and the mask that covers some of its axes.
typedef struct {
    operand array, mask;
    int axis;
    mark_set marks;
} selection;

static ndcl_status take_selecting_mask(op_call *call, selection *chosen, const char *name,
                                       const ndcl_array *mask, int axis)
{
    const ndcl_array *array = &chosen->array.view;
    TRY(take_any_input(call, "mask", mask, &chosen->mask));
    if (mask->type != NDCL_BOOL)
        return FAIL(NDCL_ERROR_TYPE, "mask is %s, not bool", describe_type(mask->type)->name);

    // A mask with no axes may also stand after the last.
    chosen->axis = axis;
    if (axis != 0 && (mask->rank > 0 || axis != array->rank))
        TRY(resolve_axis(axis, array, &chosen->axis));
    if (chosen->axis + mask->rank > array->rank ||
        memcmp(mask->shape, array->shape + chosen->axis,
               (size_t)mask->rank * sizeof *mask->shape) != 0)
        return FAIL(NDCL_ERROR_SHAPE,
                    "mask has shape %s, which does not match %s's, %s, at axis %d",
                    format_shape_of(mask).text, name, format_shape_of(array).text, chosen->axis);
    if (array->rank - mask->rank == NDCL_MAX_RANK)
        return FAIL(NDCL_ERROR_SHAPE, "mask has no axes, so it would add one to %s's %d", name,
                    NDCL_MAX_RANK);
    return NDCL_OK;
}

// The array's shape, with one axis of `count` in place of the mask's.
static ndcl_shape selected_shape(const selection *chosen, int64_t count)
{
    const ndcl_array *array = &chosen->array.view;
    ndcl_shape shape = {0};
    for (int axis = 0; axis < chosen->axis; axis++)
        shape.length[shape.rank++] = array->shape[axis];
    shape.length[shape.rank++] = count;
    for (int axis = chosen->axis + chosen->mask.view.rank; axis < array->rank; axis++)
        shape.length[shape.rank++] = array->shape[axis];
    return shape;
}

static ndcl_status move(op_call *call, const selection *chosen, const operand *packed, bool puts)
{
    const operand *array = &chosen->array;
    const move_request request = {&array->view, &packed->view, chosen->axis, chosen->mask.view.rank,
                                  puts};
    plan_pair plan;
    plan_masked_move(&plan, &request, traits_of(call->stream));
    const buffer_list buffers = {{chosen->marks.words, chosen->marks.starts,
                                  (puts ? packed : array)->memory,
                                  (puts ? array : packed)->memory}};
    TRY(add_step(call, &plan.first, buffers));
    return add_step(call, &plan.second, buffers);
}

static bool pays_to_transpose(const selection *chosen, int64_t count)
{
    return count > element_count(&chosen->mask.view) / SPARSE &&
           move_would_transpose(&chosen->array.view);
}

static ndcl_status take_mask(op_call *call, ndcl_array *result, const ndcl_array *source,
                             const ndcl_array *mask, int axis)
{
    selection chosen;
    operand taken;
    int64_t count;
    TRY(check_pointer("result", result));
    TRY(take_any_input(call, "source", source, &chosen.array));
    TRY(take_selecting_mask(call, &chosen, "source", mask, axis));
    TRY(bring_to_device(call, &chosen.array));
    TRY(mark_nonzero(call, chosen.mask, &chosen.marks));
    TRY(count_marks(call, &chosen.marks, &count));

    TRY(take_temporary(call, source->type, selected_shape(&chosen, count), &taken));
    if (pays_to_transpose(&chosen, count))
        TRY(set_aside_distinct(call, &chosen.array, source->type));
    TRY(move(call, &chosen, &taken, false));
    return hand_over(call, &taken, result);
}

ndcl_status ndcl_take_mask(ndcl_stream *stream, ndcl_array *result, ndcl_array source,
                           ndcl_array mask, int axis)
{
    op_call call;
    return RUN_CALL(&call, stream, take_mask(&call, result, &source, &mask, axis));
}

// Broadcasts the values to the selected shape, in which the mask's axis has the length that they
// give it. As in any assignment, leading axes of length 1 are dropped.
static ndcl_status take_values(op_call *call, const selection *chosen, const ndcl_array *given,
                               operand *values)
{
    const int type = chosen->array.view.type;
    if (given->kind == NDCL_KIND_SCALAR) {
        *values = (operand){*given, NULL};
        TRY(check_scalar("values", given));
        return convert_scalar("values", &values->view, type);
    }
    TRY(take_any_input(call, "values", given, values));
    if (!casts_within_kind(given->type, type))
        return FAIL(NDCL_ERROR_TYPE, "array is %s, but values is %s; only ndcl_copy casts that way",
                    describe_type(type)->name, describe_type(given->type)->name);

    ndcl_shape shape = selected_shape(chosen, 1);
    ndcl_array view = *given;
    while (view.rank > shape.rank && view.shape[0] == 1)
        view = ndcl_select(view, 0, 0);
    const int64_t along = chosen->axis + view.rank - shape.rank;
    if (along >= 0) shape.length[chosen->axis] = view.shape[along];
    values->view = ndcl_broadcast(view, shape);
    if (values->view.kind != NDCL_KIND_ERROR) return NDCL_OK;
    return FAIL(NDCL_ERROR_SHAPE,
                "values has shape %s, which does not broadcast to what a mask of shape %s selects "
                "at axis %d of shape %s",
                format_shape_of(given).text, format_shape_of(&chosen->mask.view).text, chosen->axis,
                format_shape_of(&chosen->array.view).text);
}

static void swap_with_previous(int64_t *item)
{
    const int64_t kept = item[0];
    item[0] = item[-1];
    item[-1] = kept;
}

// Where each selected place gets the same values, any order of the mask's axes will do. This gives
// them the order that they have in the array's memory.
static void follow_memory(selection *chosen)
{
    ndcl_array *array = &chosen->array.view, *mask = &chosen->mask.view;
    int64_t *shape = array->shape + chosen->axis, *strides = array->strides + chosen->axis;
    for (int next = 1; next < mask->rank; next++) {
        for (int i = next; i > 0 && magnitude(strides[i - 1]) < magnitude(strides[i]); i--) {
            swap_with_previous(shape + i);
            swap_with_previous(strides + i);
            swap_with_previous(mask->shape + i);
            swap_with_previous(mask->strides + i);
        }
    }
}

static ndcl_status put_alike(op_call *call, selection *chosen, const operand *values)
{
    follow_memory(chosen);
    TRY(mark_nonzero(call, chosen->mask, &chosen->marks));
    return move(call, chosen, values, true);
}

static ndcl_status put_each(op_call *call, selection *chosen, const operand *values,
                            const ndcl_array *given)
{
    int64_t count;
    TRY(mark_nonzero(call, chosen->mask, &chosen->marks));
    TRY(count_marks(call, &chosen->marks, &count));
    if (count != values->view.shape[chosen->axis])
        return FAIL(NDCL_ERROR_SHAPE, "values has shape %s, but the mask selects shape %s",
                    format_shape_of(given).text,
                    format_shape(values->view.rank, selected_shape(chosen, count).length).text);
    if (!pays_to_transpose(chosen, count)) return move(call, chosen, values, true);

    const operand original = chosen->array;
    TRY(set_aside(call, &chosen->array, original.view.type));
    TRY(move(call, chosen, values, true));
    return copy_operand(call, &original, &chosen->array);
}

static ndcl_status put_mask(op_call *call, const ndcl_array *array, const ndcl_array *mask,
                            const ndcl_array *given, int axis)
{
    selection chosen;
    operand values;
    TRY(take_writable(call, "array", array, &chosen.array));
    TRY(take_selecting_mask(call, &chosen, "array", mask, axis));
    TRY(take_values(call, &chosen, given, &values));
    if (given->kind == NDCL_KIND_SCALAR) return put_alike(call, &chosen, &values);

    TRY(bring_to_device(call, &values));
    if (given->type != array->type || operands_overlap(&values, &chosen.array))
        TRY(set_aside_distinct(call, &values, array->type));
    return values.view.shape[chosen.axis] == 1 ? put_alike(call, &chosen, &values)
                                               : put_each(call, &chosen, &values, given);
}

ndcl_status ndcl_put_mask(ndcl_stream *stream, ndcl_array array, ndcl_array mask, ndcl_array values,
                          int axis)
{
    op_call call;
    return RUN_CALL(&call, stream, put_mask(&call, &array, &mask, &values, axis));
}
