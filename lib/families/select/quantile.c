#include "base/integers.h"
#include "base/sized.h"
#include "families/copy/family.h"
#include "families/reduce/reduce.h"
#include "families/select/steps.h"
#include "families/sort/sort.h"
#include "view/scalar.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <ndcl_sort.h>
#include <string.h>

_Static_assert((int)NDCL_QUANTILE_NEAREST == BY_NEAREST, "the kernels number the methods alike");

typedef struct {
    reduction_job reduction; // The source, its axes, and the result's type.
    const ndcl_array *q;     // Null for a median.
    select_parameters wanted;
} quantile_job;

static bool has_q_axis(const quantile_job *job)
{
    return job->q && job->q->kind == NDCL_KIND_HOST && job->q->rank == 1;
}

static int64_t count_quantiles(const quantile_job *job)
{
    return has_q_axis(job) ? job->q->shape[0] : 1;
}

static double read_q(const ndcl_array *q, int64_t index)
{
    if (q->kind == NDCL_KIND_SCALAR) return read_scalar(q).real;
    const int64_t place = q->offset + (q->rank ? index * q->strides[0] : 0);
    const ndcl_array element =
        ndcl_scalar((ndcl_type)q->type, (const char *)q->payload.host + place * element_width(q));
    return read_scalar(&element).real;
}

static ndcl_status check_q(const quantile_job *job)
{
    const ndcl_array *q = job->q;
    if (q->kind == NDCL_KIND_DEVICE)
        return FAIL(NDCL_ERROR_ARGUMENT,
                    "q is on the device, but must be a scalar or a host array");
    TRY(q->kind == NDCL_KIND_HOST ? check_array("q", q, NDCL_KIND_HOST) : check_scalar("q", q));
    if (q->kind == NDCL_KIND_HOST && q->rank > 1)
        return FAIL(NDCL_ERROR_SHAPE, "q has shape %s, but may have only one axis",
                    format_shape_of(q).text);
    if (is_among(q->type, COMPLEXES))
        return FAIL(NDCL_ERROR_TYPE, "q is %s, but must be real", describe_type(q->type)->name);

    for (int64_t index = 0; index < count_quantiles(job); index++) {
        const double value = read_q(q, index);
        if (value >= 0 && value <= 1) continue;
        if (!has_q_axis(job))
            return FAIL(NDCL_ERROR_ARGUMENT, "q is %.17g, but must be from 0 to 1", value);
        return FAIL(NDCL_ERROR_ARGUMENT, "q[%" PRId64 "] is %.17g, but must be from 0 to 1", index,
                    value);
    }
    return NDCL_OK;
}

// Sets the method that the kernels follow, and the result's type.
static void choose_method(quantile_job *job, int method)
{
    const int source = job->reduction.source.view.type;
    const ndcl_array *q = job->q;
    const bool has_float_type = q && is_inexact(q->type) && !(q->flags & NDCL_FLAG_WEAK);
    if (!q) method = BY_MEDIAN;
    if (q && method == BY_LINEAR && !is_inexact(q->type)) method = BY_LOWER;

    int type = is_inexact(source) ? source : NDCL_F64;
    if (has_float_type) type = promote_types(source, q->type);
    if (q && method == BY_MIDPOINT && !is_inexact(q->type) && !(q->flags & NDCL_FLAG_WEAK))
        type = NDCL_F64;
    if (method == BY_LOWER || method == BY_HIGHER || method == BY_NEAREST) type = source;

    job->reduction.type = type;
    job->wanted.goal.method = method;
    job->wanted.goal.digits =
        (int32_t)(has_float_type ? describe_type(q->type)->digits : DBL_MANT_DIG);
    job->wanted.goal.result_width = describe_type(type)->width;
}

static ndcl_status check_answerable(const op_call *call, const quantile_job *job)
{
    const ndcl_array *source = &job->reduction.source.view;
    const int type = job->reduction.type, method = job->wanted.goal.method;
    if (job->q && is_among(source->type, COMPLEXES))
        return FAIL(NDCL_ERROR_TYPE, "source is %s, but quantiles are of real numbers",
                    describe_type(source->type)->name);

    const bool may_be_empty = !job->q || (job->wanted.goal.skips_nan && is_inexact(type));
    if (reduced_count(&job->reduction) == 0 && !may_be_empty)
        return FAIL(NDCL_ERROR_SHAPE, "a quantile has no answer along the empty axes of shape %s",
                    format_shape_of(source).text);

    const bool computes = method == BY_LINEAR || method == BY_MIDPOINT || method == BY_MEDIAN;
    if (computes && describe_type(type)->needs_fp64 && !traits_of(call->stream)->has_fp64)
        return FAIL(NDCL_ERROR_UNSUPPORTED,
                    "the result is computed in f64, which %s lacks; give the source and q as f32, "
                    "or ask for the lower, higher or nearest quantile",
                    call->stream->device->physical.info.name);
    return NDCL_OK;
}

static ndcl_status shape_result(const quantile_job *job, ndcl_shape *shape)
{
    *shape = reduced_shape(&job->reduction);
    if (!has_q_axis(job)) return NDCL_OK;
    if (shape->rank == NDCL_MAX_RANK)
        return FAIL(NDCL_ERROR_SHAPE, "with the axis of q, the result would have more than %d axes",
                    NDCL_MAX_RANK);
    memmove(shape->length + 1, shape->length, (size_t)shape->rank++ * sizeof *shape->length);
    shape->length[0] = count_quantiles(job);
    return NDCL_OK;
}

static line_set lay_out(const op_call *call, const quantile_job *job, const ndcl_array *result)
{
    const ndcl_array *source = &job->reduction.source.view;
    const ndcl_array first = has_q_axis(job) ? ndcl_select(*result, 0, 0) : *result;
    ndcl_array aligned = first;
    align_strides(&job->reduction, &first, aligned.strides);

    line_set set = lay_out_lines(quantile_signature(source->type),
                                 (const ndcl_array *[COLUMNS]){&aligned, source},
                                 job->reduction.axes, true, traits_of(call->stream));
    set.along.stride[TARGET] = has_q_axis(job) ? result->strides[0] : 0;
    return set;
}

// The lines must be packed.
static ndcl_status sort_lines(op_call *call, const operand *packed, const line_set *set)
{
    const ndcl_shape shape = NDCL_SHAPE(set->lines.count, set->along.length);
    operand matrix = *packed;
    matrix.view = row_major(NDCL_KIND_DEVICE, packed->view.type, shape);
    return sort_operand(call, (sort_request){.axis = 1}, &matrix, &matrix, NULL);
}

// Aims the launch at as many quantiles as it takes, from `first` on.
static void aim(launch_plan *launch, const quantile_job *job, const line_set *set, int64_t first,
                int most)
{
    select_parameters *p = PARAMETERS(select_parameters, launch);
    p->offset[TARGET] = set->lines.offset[TARGET] + first * set->along.stride[TARGET];
    p->goal.count = (int32_t)smaller(count_quantiles(job) - first, most);
    for (int which = 0; job->q && which < p->goal.count; which++)
        memcpy(&p->goal.q[which], &(double){fabs(read_q(job->q, first + which))}, sizeof(double));
}

static ndcl_status find_quantiles(op_call *call, quantile_job *job, const operand *result)
{
    operand *source = &job->reduction.source;
    line_set set = lay_out(call, job, &result->view);
    const bool sorts = is_better_sorted(&set, count_quantiles(job));
    if (sorts || needs_packing(&set)) {
        TRY(pack_lines(call, source, job->reduction.axes));
        set = lay_out(call, job, &result->view);
    }

    select_plan plan;
    if (sorts) TRY(sort_lines(call, source, &set));
    if (sorts || set.along.length == 0)
        plan_sorted(&plan, &set, &job->wanted);
    else
        plan_selection(&plan, &set, &job->wanted);

    buffer_list buffers = {{result->memory, source->memory}};
    TRY(take_selection_scratch(call, &plan, &buffers));
    for (int64_t first = 0; first < count_quantiles(job); first += plan.quantiles) {
        aim(&plan.launch, job, &set, first, plan.quantiles);
        aim(&plan.merge, job, &set, first, plan.quantiles);
        TRY(add_selection(call, &plan, buffers));
    }
    return NDCL_OK;
}

static ndcl_status read_options(ndcl_quantile_options *options, const ndcl_quantile_options *given,
                                bool is_median)
{
    TRY(READ_UNRESERVED(options, given));
    if (options->method < NDCL_QUANTILE_LINEAR || options->method > NDCL_QUANTILE_NEAREST)
        return FAIL(NDCL_ERROR_ARGUMENT,
                    "options.method is %d, which is not an ndcl_quantile_method", options->method);
    if (is_median && options->method)
        return FAIL(NDCL_ERROR_ARGUMENT,
                    "options.method is set, but a median has none; ask for the quantile 0.5");
    return NDCL_OK;
}

static ndcl_status quantile(op_call *call, const ndcl_array *destination, const ndcl_array *view,
                            const ndcl_array *q, ndcl_axes axes, const ndcl_quantile_options *given)
{
    ndcl_quantile_options options;
    quantile_job job = {.q = q};
    TRY(read_options(&options, given, !q));
    TRY(take_input(call, "source", view, &job.reduction.source));
    TRY(resolve_axes(axes, view, &job.reduction.axes));
    if (q) TRY(check_q(&job));

    job.reduction.keeps_axes = options.keep_axes;
    job.wanted.order = describe_order(view->type, ASCENDING);
    job.wanted.goal.skips_nan = options.skip_nan != 0;
    choose_method(&job, options.method);
    TRY(check_answerable(call, &job));

    select_output out;
    result_spec result = {.type = job.reduction.type};
    TRY(shape_result(&job, &result.shape));
    TRY(take_result(call, "destination", destination, &result, &job.reduction.source, &out));

    TRY(load_ahead(call, quantile_signature(view->type)));
    TRY(load_ahead(call, copy_signature(view->type, view->type)));
    if (has_q_axis(&job) || is_among(view->type, COMPLEXES))
        TRY(load_sort(call, view->type, false));
    if (element_count(&out.written.view)) TRY(find_quantiles(call, &job, &out.written));
    return deliver_result(call, &out);
}

ndcl_status ndcl_median(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                        ndcl_axes axes, const ndcl_quantile_options *options)
{
    op_call call;
    return RUN_CALL(&call, stream, quantile(&call, &destination, &source, NULL, axes, options));
}

ndcl_status ndcl_quantile(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                          ndcl_array q, ndcl_axes axes, const ndcl_quantile_options *options)
{
    op_call call;
    return RUN_CALL(&call, stream, quantile(&call, &destination, &source, &q, axes, options));
}
