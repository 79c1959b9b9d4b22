// Tiles and repeats. An even one is a copy of a view that repeats the source's elements.
#include "base/integers.h"
#include "families/arrange/family.h"
#include "families/copy/copy.h"
#include "families/count/largest.h"
#include "families/index/gather.h"
#include "families/scan/plan.h"
#include "transfer/host_input.h"
#include "transfer/transfer.h"

#include <inttypes.h>

// Of places in the result, for each of a GPU's work-items.
enum { GPU_SHARE = 4 };

// The axes of a copy, of which there may be more than a view has room for.
typedef struct {
    int rank;
    layout_axis axis[2 * NDCL_MAX_RANK];
} long_layout;

static void add_axis(long_layout *all, int64_t length, int64_t target_stride, int64_t source_stride)
{
    if (length != 1) all->axis[all->rank++] = (layout_axis){length, {target_stride, source_stride}};
}

// Makes a copy for each index of the axes that do not fit.
static ndcl_status copy_axes(op_call *call, operand target, operand source, const long_layout *all)
{
    const int rank = target.view.rank = source.view.rank = (int)smaller(all->rank, NDCL_MAX_RANK);
    int64_t copies = 1;
    for (int axis = 0; axis < rank; axis++) {
        target.view.shape[axis] = source.view.shape[axis] = all->axis[axis].length;
        target.view.strides[axis] = all->axis[axis].stride[TARGET];
        source.view.strides[axis] = all->axis[axis].stride[SOURCE];
    }
    for (int axis = rank; axis < all->rank; axis++)
        copies *= all->axis[axis].length;

    for (int64_t copy = 0; copy < copies; copy++) {
        operand to = target, from = source;
        for (int64_t axis = rank, rest = copy; axis < all->rank; rest /= all->axis[axis++].length) {
            to.view.offset += rest % all->axis[axis].length * all->axis[axis].stride[TARGET];
            from.view.offset += rest % all->axis[axis].length * all->axis[axis].stride[SOURCE];
        }
        TRY(copy_operand(call, &to, &from));
    }
    return NDCL_OK;
}

// Along each axis, either the whole source is repeated or each element is.
static ndcl_status repeat_evenly(op_call *call, const ndcl_array *destination, operand source,
                                 const int64_t *counts, bool repeats_elements)
{
    result_spec result = {.type = source.view.type, .shape = ndcl_shape_of(source.view)};
    for (int axis = 0; axis < source.view.rank; axis++) {
        if (counts[axis] < 0)
            return FAIL(NDCL_ERROR_ARGUMENT,
                        "the count for axis %d is %" PRId64 ", which is negative", axis,
                        counts[axis]);
        if (multiply_overflows(source.view.shape[axis], counts[axis], &result.shape.length[axis]))
            return FAIL(NDCL_ERROR_SHAPE, "the repeated length of axis %d overflows", axis);
    }
    operand target;
    TRY(take_output(call, "destination", destination, &result, &target));
    if (operands_overlap(&target, &source)) TRY(set_aside(call, &source, source.view.type));

    long_layout all = {0};
    const bool is_empty = element_count(&target.view) == 0;
    if (is_empty) add_axis(&all, 0, 1, 1);
    for (int axis = 0; axis < source.view.rank && !is_empty; axis++) {
        const int64_t length = source.view.shape[axis], stride = target.view.strides[axis];
        add_axis(&all, length, repeats_elements ? stride * counts[axis] : stride,
                 source.view.strides[axis]);
        add_axis(&all, counts[axis], repeats_elements ? stride : stride * length, 0);
    }
    return copy_axes(call, target, source, &all);
}

static ndcl_status tile(op_call *call, const ndcl_array *destination, const ndcl_array *view,
                        ndcl_shape counts)
{
    operand source;
    TRY(take_input(call, "source", view, &source));
    if (counts.rank < 0 || counts.rank > NDCL_MAX_RANK)
        return blame("counts", report_fault(view, (fault){FAULT_RANK, counts.rank, 0}));
    while (source.view.rank < counts.rank)
        source.view = ndcl_expand_dims(source.view, NDCL_AXES(0));

    int64_t aligned[NDCL_MAX_RANK] = {0};
    const int64_t missing = source.view.rank - counts.rank;
    for (int axis = 0; axis < source.view.rank; axis++)
        aligned[axis] = axis < missing ? 1 : counts.length[axis - missing];
    return repeat_evenly(call, destination, source, aligned, false);
}

ndcl_status ndcl_tile(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                      ndcl_shape counts)
{
    op_call call;
    return RUN_CALL(&call, stream, tile(&call, &destination, &source, counts));
}

// Makes the running sums of the counts, which are i64, and waits for the last.
static ndcl_status sum_counts(op_call *call, const operand *counts, operand *ends, int64_t *total)
{
    const int64_t length = counts->view.shape[0];
    TRY(take_temporary(call, NDCL_I64, NDCL_SHAPE(length), ends));
    *total = 0;
    if (!length) return NDCL_OK;

    scan_plan plan;
    buffer *chunks = NULL;
    plan_scan(&plan, (scan_request){.reduction = NDCL_SUM}, &ends->view, &counts->view,
              traits_of(call->stream));
    if (plan.total_bytes) TRY(take_scratch(call, plan.total_bytes, &chunks));
    const buffer_list buffers = {{ends->memory, counts->memory, chunks}};
    if (chunks) TRY(add_step(call, &plan.totals, buffers));
    TRY(add_step(call, &plan.scan, buffers));

    scalar_value worst;
    TRY(find_largest_or_negative(call, *counts, &worst));
    if (worst.real < 0 || worst.integer > (uint64_t)(INT64_MAX / length))
        return FAIL(NDCL_ERROR_ARGUMENT, "counts holds %s, which is %s",
                    format_value(worst, INTEGER_DIGITS).text,
                    worst.real < 0 ? "negative" : "too large");
    const ndcl_array host = ndcl_host(total, NDCL_I64, NDCL_RANK_0);
    return download_operand(call, &host, &(operand){ndcl_select(ends->view, 0, -1), ends->memory});
}

static ndcl_status list_owners(op_call *call, signature id, const operand *ends,
                               const operand *owners)
{
    const device_traits *traits = traits_of(call->stream);
    launch_plan plan;
    begin_plan(&plan, id, false, traits);
    plan.kernel = ARRANGE_REPEAT;
    repeat_parameters *p = PARAMETERS(repeat_parameters, &plan);
    *p = (repeat_parameters){owners->view.shape[0], ends->view.shape[0], GPU_SHARE};
    if (traits->shape == SHAPE_GPU)
        plan.groups = divide_up(p->count, p->share * size_kernel(id, ARRANGE_REPEAT, traits).group);
    else if (p->count)
        p->share = share_jobs(&plan, p->count, sizeof(int64_t), traits);
    return add_step(call, &plan, (buffer_list){{owners->memory, ends->memory}});
}

static ndcl_status repeat_unevenly(op_call *call, const ndcl_array *destination,
                                   const operand *source, const ndcl_array *view, int axis)
{
    operand counts, ends, target, owners;
    const ndcl_shape along = NDCL_SHAPE(source->view.shape[axis]);
    TRY(take_any_input(call, "counts", view, &counts));
    if (is_inexact(view->type))
        return FAIL(NDCL_ERROR_TYPE, "counts is %s, but must be of an integer type",
                    describe_type(view->type)->name);
    TRY(blame("counts", ndcl_check(ndcl_broadcast(*view, along))));
    TRY(bring_to_device(call, &counts));
    TRY(convert_operand(call, &counts, NDCL_I64));
    counts.view = ndcl_broadcast(counts.view, along);

    result_spec result = {.type = source->view.type, .shape = ndcl_shape_of(source->view)};
    TRY(sum_counts(call, &counts, &ends, &result.shape.length[axis]));
    TRY(take_output(call, "destination", destination, &result, &target));
    TRY(take_temporary(call, NDCL_I64, NDCL_SHAPE(result.shape.length[axis]), &owners));
    TRY(list_owners(call, arrange_signature(ARRANGE_REPEAT, source->view.type), &ends, &owners));
    return gather_operand(call, &target, source, &owners, axis);
}

static ndcl_status repeat(op_call *call, const ndcl_array *destination, const ndcl_array *view,
                          ndcl_array count, int axis)
{
    operand source;
    TRY(take_input(call, "source", view, &source));
    TRY(resolve_axis(axis, view, &axis));
    if (count.kind != NDCL_KIND_SCALAR)
        return repeat_unevenly(call, destination, &source, &count, axis);

    TRY(check_scalar("counts", &count));
    TRY(convert_scalar("counts", &count, NDCL_I64));
    int64_t counts[NDCL_MAX_RANK] = {0};
    for (int other = 0; other < view->rank; other++)
        counts[other] = other == axis ? (int64_t)read_scalar(&count).integer : 1;
    return repeat_evenly(call, destination, source, counts, true);
}

ndcl_status ndcl_repeat(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                        ndcl_array counts, int axis)
{
    op_call call;
    return RUN_CALL(&call, stream, repeat(&call, &destination, &source, counts, axis));
}
