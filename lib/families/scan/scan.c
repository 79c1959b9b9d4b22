#include "base/sized.h"
#include "call/namesakes.h"
#include "families/copy/copy.h"
#include "families/reduce/operators.h"
#include "families/reduce/reduce.h"
#include "families/scan/plan.h"

static bool same_elements(const ndcl_array *a, const ndcl_array *b)
{
    for (int axis = 0; axis < a->rank; axis++) {
        if (a->shape[axis] > 1 && a->strides[axis] != b->strides[axis]) return false;
    }
    return a->type == b->type && a->offset == b->offset;
}

static bool can_write_directly(const operand *target, const operand *source)
{
    if (operands_overlap(target, source))
        return target->memory == source->memory && same_elements(&target->view, &source->view);
    return !scan_would_transpose(&target->view, &source->view);
}

static ndcl_status launch_scan(op_call *call, scan_request request, const operand *result,
                               const operand *source)
{
    scan_plan plan;
    plan_scan(&plan, request, &result->view, &source->view, traits_of(call->stream));

    buffer *totals = NULL;
    if (plan.total_bytes) TRY(take_scratch(call, plan.total_bytes, &totals));
    const buffer_list buffers = {{result->memory, source->memory, totals}};
    if (totals) TRY(add_step(call, &plan.totals, buffers));
    return add_step(call, &plan.scan, buffers);
}

static ndcl_status check_has_scan(ndcl_reduction reduction)
{
    if (!is_reduction((int)reduction)) return refuse_constant(A_REDUCTION, (int)reduction);
    if (has_scan((int)reduction)) return NDCL_OK;
    return FAIL(NDCL_ERROR_ARGUMENT, "%s has no scan; sum, prod, min and max have",
                ndcl_reduction_name(reduction));
}

static ndcl_status scan(op_call *call, const ndcl_array *destination, ndcl_reduction reduction,
                        const ndcl_array *view, int axis, const ndcl_scan_options *given)
{
    ndcl_scan_options options;
    operand source, target, scanned;
    axis_set axes;
    TRY(check_has_scan(reduction));
    TRY(read_sized("options", &options, sizeof options, given));
    TRY(take_input(call, "source", view, &source));
    TRY(resolve_axes(NDCL_AXES(axis), view, &axes));
    if (options.type) TRY(check_conversion(view->type, options.type));

    const int input = options.type ? options.type : view->type;
    const int natural = result_type((int)reduction, input);
    const result_spec result = {.type = options.type ? options.type : natural,
                                .shape = ndcl_shape_of(*view)};
    TRY(check_precision(call->stream, scan_signature(reduction, input)));
    TRY(take_output(call, "destination", destination, &result, &target));
    TRY(convert_operand(call, &source, input));

    const scan_request request = {reduction, axis < 0 ? axis + view->rank : axis,
                                  options.exclusive != 0};
    if (result.type == natural && target.view.type == natural &&
        can_write_directly(&target, &source))
        return launch_scan(call, request, &target, &source);

    TRY(take_temporary_like(call, natural, result.shape, source.view.strides, &scanned));
    TRY(launch_scan(call, request, &scanned, &source));
    if (target.view.type != result.type) TRY(convert_operand(call, &scanned, result.type));
    return copy_operand(call, &target, &scanned);
}

ndcl_status ndcl_scan(ndcl_stream *stream, ndcl_array destination, ndcl_reduction reduction,
                      ndcl_array source, int axis, const ndcl_scan_options *options)
{
    op_call call;
    return RUN_CALL(&call, stream, scan(&call, &destination, reduction, &source, axis, options));
}
