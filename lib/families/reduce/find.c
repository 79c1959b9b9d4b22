// Finding the first or last element that passes a comparison.
#include "base/sized.h"
#include "call/hold.h"
#include "call/namesakes.h"
#include "families/copy/copy.h"
#include "families/reduce/operators.h"
#include "families/reduce/outcomes.h"
#include "families/reduce/reduce.h"
#include "transfer/host_input.h"
#include "view/scalar.h"

#include <math.h>

// Integers are compared with a real number as they are, with no cast to f64: x > 2.5 is x > 2.
static void compare_integers(reduction_job *job, scalar_value threshold)
{
    const int type = job->source.view.type;
    int *outcomes = &job->arguments.outcomes;
    scalar_value whole = threshold.is_integer ? threshold : real_value(floor(threshold.real));
    if (isnan(threshold.real)) {
        *outcomes = as_if(*outcomes, IF_UNORDERED);
    } else if (!fit_value(&whole, type)) {
        *outcomes = as_if(*outcomes, threshold.real < 0 ? IF_GREATER : IF_LESS);
    } else {
        if (!threshold.is_integer)
            *outcomes = (*outcomes & ~IF_EQUAL) | (as_if(*outcomes, IF_LESS) & IF_EQUAL);
        store_value(job->arguments.constant_bits, whole, type);
    }
}

static ndcl_status compare_with_scalar(op_call *call, reduction_job *job, const ndcl_array *scalar)
{
    TRY(check_scalar("threshold", scalar));
    const int input = job->source.view.type, common = common_scalar_type(scalar, input);
    scalar_value value = read_scalar(scalar);
    if (!fit_value(&value, common))
        return FAIL(NDCL_ERROR_TYPE, "threshold %s does not fit the source's type, %s",
                    format_value(read_scalar(scalar), 17).text, describe_type(common)->name);

    if (!is_inexact(input) && describe_type(common)->class != CLASS_COMPLEX) {
        compare_integers(job, read_scalar(scalar));
        return NDCL_OK;
    }
    store_value(job->arguments.constant_bits, value, working_type(OPERATOR_FIND, common));
    return convert_operand(call, &job->source, common);
}

// No type holds both i64 and u64, and f64 would round them. Its program compares their bits, when
// it is told which of the two is signed. Narrower integers lose nothing to f64 that could matter.
static bool compare_mixed_signs(reduction_job *job, ndcl_array *thresholds)
{
    ndcl_array *source = &job->source.view;
    if (!(source->type == NDCL_I64 && thresholds->type == NDCL_U64) &&
        !(source->type == NDCL_U64 && thresholds->type == NDCL_I64))
        return false;
    job->arguments.constant_bits[0] = source->type == NDCL_I64;
    job->arguments.constant_bits[1] = thresholds->type == NDCL_I64;
    source->type = thresholds->type = NDCL_F64;
    return true;
}

static ndcl_status compare_with_array(op_call *call, reduction_job *job, const ndcl_array *view,
                                      operand *thresholds)
{
    const ndcl_shape shape = ndcl_shape_of(job->source.view);
    TRY(take_any_input(call, "threshold", view, thresholds));
    TRY(blame("threshold", ndcl_check(ndcl_broadcast(*view, shape))));
    TRY(bring_to_device(call, thresholds));

    if (!compare_mixed_signs(job, &thresholds->view)) {
        const int common = promote_types(job->source.view.type, view->type);
        TRY(convert_operand(call, &job->source, common));
        TRY(convert_operand(call, thresholds, common));
    }
    thresholds->view = ndcl_broadcast(thresholds->view, shape);
    job->thresholds = thresholds;
    return NDCL_OK;
}

static ndcl_status find(op_call *call, const ndcl_array *destination, const ndcl_array *source,
                        ndcl_comparison comparison, const ndcl_array *threshold, ndcl_axes axes,
                        const ndcl_find_options *given)
{
    ndcl_find_options options;
    reduction_job job = {.operation = OPERATOR_FIND, .type = NDCL_I64};
    if (comparison < NDCL_GT || comparison > NDCL_NE)
        return refuse_constant(A_COMPARISON, (int)comparison);
    TRY(read_sized("options", &options, sizeof options, given));
    if (threshold->kind == NDCL_KIND_SCALAR) may_hold_back(call, "ndcl_find");
    TRY(take_input(call, "source", source, &job.source));
    TRY(resolve_axes(axes, source, &job.axes));
    job.keeps_axes = options.keep_axes;
    job.arguments.outcomes = accepted_outcomes(comparison);

    operand thresholds = {0};
    if (threshold->kind == NDCL_KIND_SCALAR)
        TRY(compare_with_scalar(call, &job, threshold));
    else
        TRY(compare_with_array(call, &job, threshold, &thresholds));

    if (options.last) {
        job.arguments.mirrored_count = reduced_count(&job);
        job.source.view = ndcl_flip(job.source.view, axes);
        if (job.thresholds) thresholds.view = ndcl_flip(thresholds.view, axes);
    }
    return run_reduction(call, &job, destination, NULL);
}

ndcl_status ndcl_find(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                      ndcl_comparison comparison, ndcl_array threshold, ndcl_axes axes,
                      const ndcl_find_options *options)
{
    op_call call;
    return RUN_CALL(&call, stream,
                    find(&call, &destination, &source, comparison, &threshold, axes, options));
}
