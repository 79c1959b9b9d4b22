#include "families/reduce/reduce.h"

#include "base/sized.h"
#include "call/hold.h"
#include "call/namesakes.h"
#include "families/copy/copy.h"
#include "families/reduce/operators.h"
#include "view/scalar.h"

ndcl_shape reduced_shape(const reduction_job *job)
{
    ndcl_shape shape = {0};
    for (int axis = 0; axis < job->source.view.rank; axis++) {
        if (!has_axis(job->axes, axis))
            shape.length[shape.rank++] = job->source.view.shape[axis];
        else if (job->keeps_axes)
            shape.length[shape.rank++] = 1;
    }
    return shape;
}

int64_t reduced_count(const reduction_job *job)
{
    int64_t count = 1;
    for (int axis = 0; axis < job->source.view.rank; axis++)
        count *= has_axis(job->axes, axis) ? job->source.view.shape[axis] : 1;
    return count;
}

void align_strides(const reduction_job *job, const ndcl_array *result, int64_t *strides)
{
    for (int axis = 0, own = 0; axis < job->source.view.rank; axis++) {
        const bool is_kept = !has_axis(job->axes, axis);
        strides[axis] = is_kept ? result->strides[own] : 0;
        own += is_kept || job->keeps_axes;
    }
}

// The kernels' buffers after the result and the source. The last holds thresholds or values.
enum { PARTIALS_BUFFER = 2, THIRD_BUFFER };

// A destination, and where the kernel writes: the same, unless its type or an overlap forbids it.
typedef struct {
    int computed, promised; // The type that the kernel writes, and the one that the caller expects.
    operand target;
    operand written;
    ndcl_array aligned; // The strides and offset of what is written, by the source's axes.
} output;

static ndcl_status take_reduced(op_call *call, const reduction_job *job, const char *name,
                                const ndcl_array *destination, output *out)
{
    const result_spec result = {.type = out->promised, .shape = reduced_shape(job)};
    TRY(take_output(call, name, destination, &result, &out->target));

    out->written = out->target;
    if (out->target.view.type != out->computed || out->computed != out->promised ||
        operands_overlap(&out->target, &job->source) ||
        (job->thresholds && operands_overlap(&out->target, job->thresholds)))
        TRY(take_temporary(call, out->computed, result.shape, &out->written));
    out->aligned = out->written.view;
    align_strides(job, &out->written.view, out->aligned.strides);
    return NDCL_OK;
}

static ndcl_status deliver(op_call *call, output *out)
{
    if (out->written.memory == out->target.memory) return NDCL_OK;
    if (out->target.view.type != out->promised)
        TRY(convert_operand(call, &out->written, out->promised));
    return copy_operand(call, &out->target, &out->written);
}

ndcl_status launch_pass(op_call *call, const reduce_plan *plan, buffer_list *buffers, int partials)
{
    if (plan->partial_bytes > (buffers->at[partials] ? buffers->at[partials]->bytes : 0)) {
        buffer *scratch;
        TRY(take_scratch(call, plan->partial_bytes, &scratch));
        buffers->at[partials] = scratch;
    }
    TRY(add_step(call, &plan->first, *buffers));
    return plan->merge.groups ? add_step(call, &plan->merge, *buffers) : NDCL_OK;
}

ndcl_status launch_passes(op_call *call, const reduce_request *request, buffer_list buffers)
{
    reduce_plan plan;
    int64_t pass = 0;
    do {
        plan_reduce(&plan, request, pass, traits_of(call->stream));
        TRY(launch_pass(call, &plan, &buffers, PARTIALS_BUFFER));
        pass = plan.next_pass;
    } while (pass);
    return NDCL_OK;
}

static ndcl_status hold_reduction(op_call *call, const reduction_job *job, const operand *result)
{
    const ndcl_shape shape = ndcl_shape_of(job->source.view);
    const held_reduction how = {job->axes, job->keeps_axes, .arguments = job->arguments};
    return hold_back(call,
                     (held_work){reduce_signature(job->operation, job->source.view.type),
                                 (operand[]){*result, job->source}, &shape, .reduction = &how});
}

ndcl_status run_reduction(op_call *call, const reduction_job *job, const ndcl_array *destination,
                          const ndcl_array *values)
{
    const int input = job->source.view.type;
    output result = {.computed = result_type(job->operation, input), .promised = job->type};
    output extremes = {.computed = input, .promised = input};
    TRY(check_precision(call->stream, reduce_signature(job->operation, input)));
    TRY(take_reduced(call, job, "destination", destination, &result));

    reduce_request request = {job->operation, &result.aligned, &job->source.view,
                              NULL,           job->axes,       job->arguments};
    buffer_list buffers = {{result.written.memory, job->source.memory}};
    if (job->thresholds) {
        request.third = &job->thresholds->view;
        buffers.at[THIRD_BUFFER] = job->thresholds->memory;
    } else if (values) {
        TRY(take_reduced(call, job, "values", values, &extremes));
        if (operands_overlap(&extremes.target, &result.target))
            return FAIL(NDCL_ERROR_ARGUMENT, "the indices and the values overlap");
        request.third = &extremes.aligned;
        buffers.at[THIRD_BUFFER] = extremes.written.memory;
    }
    TRY(call->held_as ? hold_reduction(call, job, &result.written)
                      : launch_passes(call, &request, buffers));
    TRY(deliver(call, &result));
    return values ? deliver(call, &extremes) : NDCL_OK;
}

static ndcl_status check_has_elements(const reduction_job *job)
{
    const operator_info *info = describe_reduction(job->operation);
    const ndcl_array *source = &job->source.view;
    for (int axis = 0; axis < source->rank && info->needs_elements; axis++) {
        if (has_axis(job->axes, axis) && source->shape[axis] == 0)
            return FAIL(NDCL_ERROR_SHAPE, "%s has no answer along the empty axis %d of shape %s",
                        info->name, axis, format_shape_of(source).text);
    }
    return NDCL_OK;
}

ndcl_status check_conversion(int input, int asked)
{
    TRY(check_type("options.type", asked));
    if (describe_type(input)->class == CLASS_COMPLEX &&
        describe_type(asked)->class != CLASS_COMPLEX)
        return FAIL(NDCL_ERROR_TYPE,
                    "options.type is %s, which would drop the imaginary part of %s",
                    describe_type(asked)->name, describe_type(input)->name);
    return NDCL_OK;
}

// As NumPy's dtype: the elements are converted first, unless the operator widens them so anyway.
static ndcl_status apply_type(op_call *call, reduction_job *job, int asked)
{
    const int input = job->source.view.type;
    job->type = result_type(job->operation, input);
    if (asked == NDCL_NO_TYPE || asked == job->type) return NDCL_OK;

    TRY(check_type("options.type", asked));
    job->type = asked;
    if (!gives_values(job->operation)) return NDCL_OK;

    TRY(check_conversion(input, asked));
    if (describe_reduction(job->operation)->result == GIVES_REAL) job->type = real_part_type(asked);
    return convert_operand(call, &job->source, asked);
}

static void set_arguments(reduction_job *job, double ddof)
{
    const operator_info *info = describe_reduction(job->operation);
    const int input = job->source.view.type;
    // No array of that length takes this as an index, even from its end.
    if (info->needs_indices) job->arguments.constant_bits[0] = (uint64_t)(-1 - reduced_count(job));
    if (info->result != GIVES_INEXACT && info->result != GIVES_REAL) return;

    const double count = (double)reduced_count(job) - (info->result == GIVES_REAL ? ddof : 0);
    const double denominator = count < 0 ? 0 : count;
    const bool kernel_counts = served_by(job->operation, input) == NDCL_NANVAR;
    store_value(job->arguments.constant_bits, real_value(kernel_counts ? ddof : denominator),
                real_part_type(working_type(job->operation, input)));
    job->arguments.takes_root = job->operation == NDCL_STD || job->operation == NDCL_NANSTD;
}

static ndcl_status prepare_job(op_call *call, reduction_job *job, const ndcl_array *view,
                               ndcl_axes axes, const ndcl_reduce_options *given)
{
    ndcl_reduce_options options;
    if (!is_reduction(job->operation)) return refuse_constant(A_REDUCTION, job->operation);
    TRY(read_sized("options", &options, sizeof options, given));
    TRY(take_input(call, "source", view, &job->source));
    TRY(resolve_axes(axes, view, &job->axes));
    TRY(check_has_elements(job));
    TRY(apply_type(call, job, options.type));

    job->keeps_axes = options.keep_axes;
    set_arguments(job, options.ddof);
    return NDCL_OK;
}

ndcl_status ndcl_reduce(ndcl_stream *stream, ndcl_array destination, ndcl_reduction reduction,
                        ndcl_array source, ndcl_axes axes, const ndcl_reduce_options *options)
{
    op_call call;
    reduction_job job = {.operation = (int)reduction};
    ndcl_status status = begin_call(&call, stream);
    may_hold_back(&call, __func__);
    if (!status) status = prepare_job(&call, &job, &source, axes, options);
    if (!status) status = run_reduction(&call, &job, &destination, NULL);
    return end_call(&call, __func__, status);
}

ndcl_status ndcl_reduce_with_values(ndcl_stream *stream, ndcl_array destination, ndcl_array values,
                                    ndcl_reduction reduction, ndcl_array source, ndcl_axes axes,
                                    const ndcl_reduce_options *options)
{
    op_call call;
    reduction_job job = {.operation = (int)reduction};
    ndcl_status status = begin_call(&call, stream);
    if (!status &&
        !(is_reduction(job.operation) && describe_reduction(job.operation)->needs_indices))
        status = FAIL(NDCL_ERROR_ARGUMENT,
                      "reduction %d is neither NDCL_ARGMIN nor NDCL_ARGMAX, nor their NAN forms",
                      reduction);
    if (!status) status = prepare_job(&call, &job, &source, axes, options);
    if (!status) status = run_reduction(&call, &job, &destination, &values);
    return end_call(&call, __func__, status);
}
