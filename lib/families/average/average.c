// The weighted mean, which adds up the weighted elements and their weights in one pass.
#include "base/sized.h"
#include "families/average/family.h"
#include "families/copy/copy.h"
#include "families/map_reduce/map_reduce.h"
#include "transfer/host_input.h"
#include "view/axes.h"
#include "view/fault.h"

// Weights that have just the reduced axes lie along them, in the order of the list.
static ndcl_status spread_weights(ndcl_array *weights, const ndcl_array *source, ndcl_axes axes)
{
    TRY(report_fault(source, normalise_axes(&axes, source->rank)));
    if (weights->rank != axes.count || weights->rank == source->rank) {
        const ndcl_array spread = ndcl_broadcast(*weights, ndcl_shape_of(*source));
        TRY(blame("weights", ndcl_check(spread)));
        *weights = spread;
        return NDCL_OK;
    }

    const ndcl_array given = *weights;
    weights->rank = source->rank;
    for (int axis = 0; axis < source->rank; axis++) {
        weights->shape[axis] = source->shape[axis];
        weights->strides[axis] = 0;
    }
    for (int own = 0; own < given.rank; own++) {
        const int axis = axes.axis[own];
        if (given.shape[own] == 1) continue;
        if (given.shape[own] != source->shape[axis])
            return FAIL(NDCL_ERROR_SHAPE,
                        "weights has shape %s, whose axis %d does not match axis %d of the "
                        "source's shape %s",
                        format_shape_of(&given).text, own, axis, format_shape_of(source).text);
        weights->strides[axis] = given.strides[own];
    }
    return NDCL_OK;
}

static ndcl_status choose_type(reduction_job *job, int weight, int asked)
{
    const int source = job->source.view.type;
    if (is_among(weight, COMPLEXES))
        return FAIL(NDCL_ERROR_TYPE, "weights is %s, but must be real",
                    describe_type(weight)->name);
    job->type = asked ? asked : promote_types(result_type(NDCL_MEAN, source), weight);
    TRY(check_conversion(source, job->type));
    if (is_inexact(job->type)) return NDCL_OK;
    return FAIL(NDCL_ERROR_TYPE, "options.type is %s, but must be floating or complex",
                describe_type(asked)->name);
}

// Each element is converted once, however often it is repeated.
static ndcl_status bring_weights(op_call *call, operand *weights, int type)
{
    const ndcl_shape shape = ndcl_shape_of(weights->view);
    *weights = without_repeats(*weights);
    TRY(bring_to_device(call, weights));
    TRY(convert_operand(call, weights, type));
    weights->view = ndcl_broadcast(weights->view, shape);
    return NDCL_OK;
}

// A mean cannot go on from an earlier launch's result, so all reduced axes must fit in one. They
// do if they merge, as those of row-major arrays do.
static ndcl_status fit_axes(op_call *call, argument_list *list, const reduction_job *job)
{
    if (job->source.view.rank < list->kernel->most_axes) return NDCL_OK;
    for (int n = AVERAGE_SOURCE; n <= AVERAGE_WEIGHTS; n++) {
        const operand given = list->of[n];
        TRY(take_temporary(call, given.view.type, ndcl_shape_of(given.view), &list->of[n]));
        TRY(copy_operand(call, &list->of[n], &given));
    }
    return NDCL_OK;
}

static ndcl_status average(op_call *call, const ndcl_array *destination, reduction_job *job,
                           operand *weights, bool skips_nan)
{
    const int working = computed_type(job->type);
    const int read = has_average(job->source.view.type, working) ? job->source.view.type : working;
    const signature id = average_signature(read, working);
    TRY(check_precision(call->stream, id));

    operand target;
    const result_spec result = {.type = job->type, .shape = reduced_shape(job)};
    TRY(take_output(call, "destination", destination, &result, &target));
    TRY(convert_operand(call, &job->source, read));
    TRY(bring_weights(call, weights, real_part_type(working)));

    argument_list list;
    list.kernel = id.kernel;
    list.of[AVERAGE_MEAN] = target;
    list.of[AVERAGE_SOURCE] = job->source;
    list.of[AVERAGE_WEIGHTS] = *weights;
    list.of[AVERAGE_SKIPS_NAN] = (operand){ndcl_scalar(NDCL_BOOL, &skips_nan), NULL};
    const bool is_direct = target.view.type == working &&
                           !operands_overlap(&target, &job->source) &&
                           !operands_overlap(&target, weights);
    if (!is_direct) TRY(take_temporary(call, working, result.shape, &list.of[AVERAGE_MEAN]));
    TRY(fit_axes(call, &list, job));
    TRY(bind_arguments(call, &list));
    TRY(launch_computed(call, &list, job, false));
    return is_direct ? NDCL_OK : copy_operand(call, &target, &list.of[AVERAGE_MEAN]);
}

static ndcl_status weighted_mean(op_call *call, const ndcl_array *destination,
                                 const ndcl_array *source, const ndcl_array *given_weights,
                                 ndcl_axes axes, const ndcl_weighted_mean_options *given)
{
    ndcl_weighted_mean_options options;
    reduction_job job = {.operation = OPERATOR_WEIGHTED_MEAN};
    operand weights;
    TRY(READ_UNRESERVED(&options, given));
    TRY(take_input(call, "source", source, &job.source));
    TRY(take_any_input(call, "weights", given_weights, &weights));
    TRY(resolve_axes(axes, source, &job.axes));
    TRY(spread_weights(&weights.view, source, axes));
    TRY(choose_type(&job, weights.view.type, options.type));
    job.keeps_axes = options.keep_axes;
    return average(call, destination, &job, &weights, options.skip_nan);
}

ndcl_status ndcl_weighted_mean(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                               ndcl_array weights, ndcl_axes axes,
                               const ndcl_weighted_mean_options *options)
{
    op_call call;
    return RUN_CALL(&call, stream,
                    weighted_mean(&call, &destination, &source, &weights, axes, options));
}
