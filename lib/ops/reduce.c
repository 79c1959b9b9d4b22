#include "plan/reduce.h"
#include "base/operators.h"
#include "base/sized.h"
#include "ops/copy.h"

static ndcl_shape reduced_shape(const ndcl_array *source, axis_set axes, bool keeps_axes)
{
    ndcl_shape shape = {0};
    for (int axis = 0; axis < source->rank; axis++) {
        if (!has_axis(axes, axis))
            shape.length[shape.rank++] = source->shape[axis];
        else if (keeps_axes)
            shape.length[shape.rank++] = 1;
    }
    return shape;
}

static ndcl_status check_has_elements(ndcl_reduction reduction, const ndcl_array *source,
                                      axis_set axes)
{
    const operator_info *info = describe_reduction((int)reduction);
    for (int axis = 0; axis < source->rank && info->needs_elements; axis++) {
        if (has_axis(axes, axis) && source->shape[axis] == 0)
            return FAIL(NDCL_ERROR_SHAPE, "%s has no answer along the empty axis %d of shape %s",
                        info->name, axis, format_shape_of(source).text);
    }
    return NDCL_OK;
}

// The result has the reduction's own type, and does not overlap the source.
static ndcl_status launch_reduce(op_call *call, ndcl_reduction reduction, const operand *result,
                                 const operand *source, axis_set axes)
{
    const ndcl_array aligned = ndcl_reshape(result->view, reduced_shape(&source->view, axes, true));
    reduce_plan plan;
    plan_reduce(&plan, reduction, &aligned, &source->view, axes, traits_of(call->stream));

    buffer *partials = NULL;
    if (plan.partial_bytes) TRY(take_scratch(call, plan.partial_bytes, &partials));
    const buffer_list buffers = {{result->memory, source->memory, partials}};
    TRY(enqueue_plan(call->stream, &plan.first, buffers));
    return partials ? enqueue_plan(call->stream, &plan.merge, buffers) : NDCL_OK;
}

static ndcl_status reduce(op_call *call, const ndcl_array *destination, ndcl_reduction reduction,
                          const ndcl_array *view, ndcl_axes list, const ndcl_reduce_options *given)
{
    ndcl_reduce_options options;
    operand source, target;
    axis_set axes;
    if (!is_reduction((int)reduction))
        return FAIL(NDCL_ERROR_ARGUMENT, "reduction %d is not an ndcl_reduction", reduction);
    TRY(read_sized("options", &options, sizeof options, given));
    TRY(take_input(call, "source", view, &source));
    TRY(resolve_axes(list, view, &axes));
    TRY(check_has_elements(reduction, view, axes));
    TRY(check_precision(call, reduce_signature(reduction, view->type)));

    const result_spec result = {.type = (int)result_type((int)reduction, view->type),
                                .shape = reduced_shape(view, axes, options.keep_axes)};
    TRY(take_output(call, "destination", destination, &result, &target));
    if (target.view.type == result.type && !operands_overlap(&target, &source))
        return launch_reduce(call, reduction, &target, &source, axes);

    operand temporary;
    TRY(take_temporary(call, result.type, result.shape, &temporary));
    TRY(launch_reduce(call, reduction, &temporary, &source, axes));
    return copy_operand(call, &target, &temporary);
}

ndcl_status ndcl_reduce(ndcl_stream *stream, ndcl_array destination, ndcl_reduction reduction,
                        ndcl_array source, ndcl_axes axes, const ndcl_reduce_options *options)
{
    op_call call;
    ndcl_status status = begin_call(&call, stream);
    if (!status) status = reduce(&call, &destination, reduction, &source, axes, options);
    return end_call(&call, __func__, status);
}
