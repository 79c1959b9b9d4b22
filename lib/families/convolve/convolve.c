// Checking a convolution's arguments, and choosing how to compute it.
#include "base/integers.h"
#include "base/sized.h"
#include "families/convolve/problem.h"
#include "families/copy/copy.h"
#include "families/fft/family.h"
#include "transfer/host_input.h"

#include <inttypes.h>
#include <ndcl_fft.h>

static const char *const input_names[] = {"a", "b"};

static ndcl_status read_options(const ndcl_convolve_options *given, ndcl_convolve_options *options)
{
    TRY(read_sized("options", options, sizeof *options, given));
    if (options->mode < NDCL_CONVOLVE_FULL || options->mode > NDCL_CONVOLVE_VALID)
        return FAIL(NDCL_ERROR_ARGUMENT, "options.mode is %d, which is no ndcl_convolve_mode",
                    options->mode);
    if (options->method < NDCL_CONVOLVE_FASTEST || options->method > NDCL_CONVOLVE_BY_FFT)
        return FAIL(NDCL_ERROR_ARGUMENT, "options.method is %d, which is no ndcl_convolve_method",
                    options->method);
    return NDCL_OK;
}

// The input of lower rank gains leading axes of length 1.
static ndcl_status take_inputs(op_call *call, const ndcl_array *const views[2], convolution *job)
{
    for (int input = 0; input < 2; input++)
        TRY(take_any_input(call, input_names[input], views[input], &job->input[input]));
    for (int input = 0; input < 2; input++) {
        ndcl_array *view = &job->input[input].view;
        while (view->rank < views[!input]->rank)
            *view = ndcl_expand_dims(*view, NDCL_AXES(0));
    }
    return NDCL_OK;
}

static ndcl_status broadcast_axis(const convolution *job, int axis, int64_t *length)
{
    const ndcl_array *a = &job->input[0].view, *b = &job->input[1].view;
    *length = a->shape[axis] == 1 ? b->shape[axis] : a->shape[axis];
    if (b->shape[axis] == 1 || b->shape[axis] == *length) return NDCL_OK;
    return FAIL(NDCL_ERROR_SHAPE,
                "shapes %s and %s do not broadcast along axis %d, which is not convolved",
                format_shape_of(a).text, format_shape_of(b).text, axis);
}

// Where either input has one element, convolving is broadcasting.
static ndcl_status convolve_axis(convolution *job, int mode, int axis, int64_t *length)
{
    const int64_t a = job->input[0].view.shape[axis], b = job->input[1].view.shape[axis];
    if (!a || !b)
        return FAIL(NDCL_ERROR_SHAPE, "%s has length 0 along axis %d, which is convolved",
                    input_names[a > 0], axis);
    const int64_t start = mode == NDCL_CONVOLVE_SAME    ? (b - 1) / 2
                          : mode == NDCL_CONVOLVE_VALID ? smaller(a, b) - 1
                                                        : 0;
    *length = mode == NDCL_CONVOLVE_SAME ? a : a + b - 1 - 2 * start;
    if (a > 1 && b > 1) {
        job->start[axis] = start;
        return NDCL_OK;
    }
    job->axes &= ~only_axis(axis);
    if (b > 1) narrow_axis(&job->input[1].view, axis, start, *length);
    return NDCL_OK;
}

static ndcl_status find_shape(convolution *job, int mode, ndcl_shape *shape)
{
    const ndcl_array *a = &job->input[0].view, *b = &job->input[1].view;
    bool is_longer[2] = {false, false};
    *shape = ndcl_shape_of(*a);
    for (int axis = 0; axis < a->rank; axis++) {
        int64_t *length = &shape->length[axis];
        TRY(has_axis(job->axes, axis) ? convolve_axis(job, mode, axis, length)
                                      : broadcast_axis(job, axis, length));
        if (has_axis(job->axes, axis) && a->shape[axis] != b->shape[axis])
            is_longer[b->shape[axis] > a->shape[axis]] = true;
    }
    if (mode != NDCL_CONVOLVE_VALID || !is_longer[0] || !is_longer[1]) return NDCL_OK;
    return FAIL(NDCL_ERROR_SHAPE,
                "for NDCL_CONVOLVE_VALID, one input must be at least as long as the other along "
                "every convolved axis, but their shapes are %s and %s",
                format_shape_of(a).text, format_shape_of(b).text);
}

static ndcl_status check_method(const convolution *job, int method, int type)
{
    if (method == NDCL_CONVOLVE_BY_FFT && !is_inexact(type))
        return FAIL(NDCL_ERROR_TYPE,
                    "transforms would round a convolution of %s; convert an input to a float first",
                    describe_type(type)->name);
    if (__builtin_popcount(job->axes) <= MOST_CONVOLVED ||
        (is_inexact(type) && method != NDCL_CONVOLVE_DIRECTLY))
        return NDCL_OK;
    return FAIL(NDCL_ERROR_UNSUPPORTED, "only transforms, of floats, convolve more than %d axes",
                MOST_CONVOLVED);
}

// The shapes choose the method, so the first call loads the programs of both.
static ndcl_status load_methods(op_call *call, int method, int type)
{
    TRY(add_idle_step(call, convolve_signature(type)));
    if (method == NDCL_CONVOLVE_DIRECTLY || !is_inexact(type)) return NDCL_OK;
    TRY(add_idle_step(call, fft_signature(type, 0)));
    return add_idle_step(call, spectral_product(type));
}

static bool takes_transforms(const convolution *job, int method)
{
    if (!job->axes || !is_inexact(job->target.view.type) || method == NDCL_CONVOLVE_DIRECTLY)
        return false;
    return method == NDCL_CONVOLVE_BY_FFT || __builtin_popcount(job->axes) > MOST_CONVOLVED ||
           cost_by_transforms(job) < cost_directly(job);
}

static ndcl_status compute(op_call *call, convolution *job, int method)
{
    const int type = job->target.view.type;
    TRY(load_methods(call, method, type));
    for (int input = 0; input < 2; input++) {
        TRY(bring_to_device(call, &job->input[input]));
        TRY(convert_operand(call, &job->input[input], type));
        if (operands_overlap(&job->target, &job->input[input]))
            TRY(set_aside(call, &job->input[input], type));
    }
    if (!element_count(&job->target.view)) return NDCL_OK;
    return takes_transforms(job, method) ? convolve_by_transforms(call, job)
                                         : convolve_directly(call, job);
}

static ndcl_status convolve(op_call *call, const ndcl_array *destination,
                            const ndcl_array *const views[2], ndcl_axes axes,
                            const ndcl_convolve_options *given, bool correlates)
{
    ndcl_convolve_options options;
    convolution job = {.conjugates = {false, correlates}};
    operand target;
    TRY(read_options(given, &options));
    TRY(take_inputs(call, views, &job));
    TRY(resolve_axes(axes, &job.input[0].view, &job.axes));
    if (correlates) job.input[1].view = ndcl_flip(job.input[1].view, axes);

    result_spec result = {.type = promote_types(views[0]->type, views[1]->type)};
    const int type = computed_type(result.type);
    TRY(find_shape(&job, options.mode, &result.shape));
    TRY(check_method(&job, options.method, type));
    TRY(check_precision(call->stream, convolve_signature(type)));
    TRY(take_output(call, "destination", destination, &result, &target));

    job.target = target;
    if (target.view.type != type) TRY(take_temporary(call, type, result.shape, &job.target));
    TRY(compute(call, &job, options.method));
    return target.view.type == type ? NDCL_OK : copy_operand(call, &target, &job.target);
}

ndcl_status ndcl_convolve(ndcl_stream *stream, ndcl_array destination, ndcl_array a, ndcl_array b,
                          ndcl_axes axes, const ndcl_convolve_options *options)
{
    op_call call;
    const ndcl_array *const views[] = {&a, &b};
    return RUN_CALL(&call, stream, convolve(&call, &destination, views, axes, options, false));
}

ndcl_status ndcl_correlate(ndcl_stream *stream, ndcl_array destination, ndcl_array a, ndcl_array b,
                           ndcl_axes axes, const ndcl_convolve_options *options)
{
    op_call call;
    const ndcl_array *const views[] = {&a, &b};
    return RUN_CALL(&call, stream, convolve(&call, &destination, views, axes, options, true));
}
