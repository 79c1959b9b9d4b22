// The four transforms, over any axes.
#include "base/integers.h"
#include "base/sized.h"
#include "families/copy/copy.h"
#include "families/fft/lines.h"
#include "transfer/host_input.h"

#include <inttypes.h>
#include <math.h>
#include <ndcl_fft.h>

typedef struct {
    bool is_inverse, is_real;
    ndcl_fft_options options;
    ndcl_axes axes;   // A real transform halves the last.
    ndcl_shape whole; // The shape of the line that is not halved, with all padding and cropping.
    int precision;
} request;

static int halved_axis(const request *asked)
{
    return asked->is_real ? asked->axes.axis[asked->axes.count - 1] : -1;
}

static ndcl_status check_options(const request *asked)
{
    const ndcl_fft_options *options = &asked->options;
    if (options->norm < NDCL_NORM_BACKWARD || options->norm > NDCL_NORM_FORWARD)
        return FAIL(NDCL_ERROR_ARGUMENT, "options.norm is %d, which is no ndcl_fft_norm",
                    options->norm);
    if (options->lengths.rank && options->lengths.rank != asked->axes.count)
        return FAIL(NDCL_ERROR_ARGUMENT,
                    "options.lengths has %" PRId64 " lengths, but there are %d axes",
                    (int64_t)options->lengths.rank, (int)asked->axes.count);
    if (asked->is_real && !asked->axes.count)
        return FAIL(NDCL_ERROR_ARGUMENT, "a real transform needs at least one axis");
    return NDCL_OK;
}

// Two lengths of a real line have spectra of one length. The destination tells which is meant.
static ndcl_status find_real_length(const ndcl_array *destination, const ndcl_array *source,
                                    int axis, int64_t *length)
{
    const int64_t bins = source->shape[axis];
    const bool is_given =
        destination->kind == NDCL_KIND_DEVICE && destination->rank == source->rank;
    *length = is_given ? destination->shape[axis] : 2 * (bins - 1);
    if (*length > 0 && *length / 2 + 1 == bins) return NDCL_OK;
    if (!is_given)
        return FAIL(
            NDCL_ERROR_SHAPE,
            "the source has %" PRId64
            " frequencies along axis %d, too few to imply a length; give one in options.lengths",
            bins, axis);
    return FAIL(NDCL_ERROR_SHAPE,
                "the destination has length %" PRId64 " along axis %d, which needs %" PRId64
                " frequencies, but the source has %" PRId64
                "; to pad or crop it, set options.lengths",
                *length, axis, *length / 2 + 1, bins);
}

static ndcl_status find_lengths(request *asked, const ndcl_array *destination,
                                const ndcl_array *source)
{
    const ndcl_shape *given = &asked->options.lengths;
    asked->whole = ndcl_shape_of(*source);
    for (int i = 0; i < asked->axes.count; i++) {
        const int axis = asked->axes.axis[i];
        int64_t *length = &asked->whole.length[axis];
        if (given->rank && given->length[i] != -1)
            *length = given->length[i];
        else if (asked->is_inverse && axis == halved_axis(asked))
            TRY(find_real_length(destination, source, axis, length));
        if (*length < 1)
            return FAIL(NDCL_ERROR_SHAPE,
                        "the length along axis %d is %" PRId64 ", but a transform needs at least 1",
                        axis, *length);
    }
    return NDCL_OK;
}

// Integers are transformed in f64, unless the destination asks for less.
static int choose_precision(const ndcl_array *destination, const ndcl_array *source)
{
    const bool follows_destination = !is_inexact(source->type) && is_type(destination->type);
    return fft_precision(follows_destination ? destination->type : source->type);
}

static ndcl_shape spectrum_shape(const request *asked)
{
    ndcl_shape shape = asked->whole;
    if (asked->is_real) shape.length[halved_axis(asked)] = shape.length[halved_axis(asked)] / 2 + 1;
    return shape;
}

static axis_transform describe_axis(const request *asked, int axis)
{
    const double length = (double)asked->whole.length[axis];
    const int norm = asked->options.norm;
    const bool divides = norm == (asked->is_inverse ? NDCL_NORM_BACKWARD : NDCL_NORM_FORWARD);
    return (axis_transform){
        .axis = axis,
        .length = asked->whole.length[axis],
        .is_inverse = asked->is_inverse,
        .is_mirrored = asked->is_inverse && axis == halved_axis(asked),
        .scale = norm == NDCL_NORM_ORTHO ? 1 / sqrt(length)
                 : divides               ? 1 / length
                                         : 1,
        .wants_own_program = asked->options.compiles_for_length,
    };
}

// Takes the first `count` axes, the last first. Each fills more of `spectrum`, and then works
// there.
static ndcl_status transform_axes(op_call *call, const request *asked, int count,
                                  const operand *spectrum, operand *latest)
{
    for (int i = count - 1; i >= 0; i--) {
        const axis_transform job = describe_axis(asked, asked->axes.axis[i]);
        TRY(transform_further(call, &job, spectrum, latest));
    }
    return NDCL_OK;
}

static ndcl_status transform_all(op_call *call, const request *asked, const operand *target,
                                 operand source)
{
    const int count = (int)asked->axes.count;
    if (!asked->is_real || !asked->is_inverse)
        return transform_axes(call, asked, count, target, &source);

    const axis_transform last = describe_axis(asked, halved_axis(asked));
    if (count > 1) {
        operand spectrum;
        ndcl_shape shape = asked->whole;
        shape.length[last.axis] = source.view.shape[last.axis];
        TRY(take_temporary_like(call, source.view.type, shape, target->view.strides, &spectrum));
        TRY(transform_axes(call, asked, count - 1, &spectrum, &source));
    }
    return transform_axis(call, &last, target, &source);
}

static bool has_same_lines(const operand *target, const operand *source)
{
    const ndcl_array *a = &target->view, *b = &source->view;
    for (int axis = 0; axis < a->rank; axis++) {
        if (b->shape[axis] > 1 && a->strides[axis] != b->strides[axis]) return false;
    }
    return target->memory == source->memory && a->type == b->type && a->offset == b->offset;
}

// Crops it, converts it, and moves it out of the target's way.
static ndcl_status prepare_source(op_call *call, const request *asked, const operand *target,
                                  operand *source)
{
    const ndcl_shape most = asked->is_inverse ? spectrum_shape(asked) : asked->whole;
    for (int axis = 0; axis < source->view.rank; axis++)
        source->view.shape[axis] = smaller(source->view.shape[axis], most.length[axis]);
    const bool is_complex =
        is_among(source->view.type, COMPLEXES) || (asked->is_real && asked->is_inverse);
    TRY(convert_operand(call, source,
                        is_complex ? complex_type(asked->precision) : asked->precision));
    if (!operands_overlap(target, source) || has_same_lines(target, source)) return NDCL_OK;
    return set_aside(call, source, source->view.type);
}

static ndcl_status transform(op_call *call, request asked, const ndcl_array *destination,
                             const ndcl_array *view, const ndcl_fft_options *given)
{
    operand source, target, computed;
    axis_set ignored;
    TRY(read_sized("options", &asked.options, sizeof asked.options, given));
    TRY(take_any_input(call, "source", view, &source));
    TRY(resolve_axes(asked.axes, view, &ignored));
    normalise_axes(&asked.axes, view->rank);
    TRY(check_options(&asked));
    if (asked.is_real && !asked.is_inverse && is_among(view->type, COMPLEXES))
        return FAIL(NDCL_ERROR_TYPE, "the source is %s, not real; use ndcl_fft",
                    describe_type(view->type)->name);
    TRY(find_lengths(&asked, destination, view));
    asked.precision = choose_precision(destination, view);
    TRY(check_precision(call->stream, fft_signature(asked.precision, 0)));

    const bool gives_reals = asked.is_real && asked.is_inverse;
    const int type = gives_reals ? asked.precision : complex_type(asked.precision);
    const result_spec result = {.type = gives_reals && view->type == NDCL_F16 ? NDCL_F16 : type,
                                .shape = asked.is_inverse ? asked.whole : spectrum_shape(&asked)};
    TRY(take_output(call, "destination", destination, &result, &target));
    TRY(bring_to_device(call, &source));
    if (!asked.axes.count) return copy_operand(call, &target, &source);

    computed = target;
    if (target.view.type != type) TRY(take_temporary(call, type, result.shape, &computed));
    TRY(prepare_source(call, &asked, &computed, &source));
    TRY(transform_all(call, &asked, &computed, source));
    return target.view.type == type ? NDCL_OK : copy_operand(call, &target, &computed);
}

ndcl_status ndcl_fft(ndcl_stream *stream, ndcl_array destination, ndcl_array source, ndcl_axes axes,
                     const ndcl_fft_options *options)
{
    op_call call;
    const request asked = {.axes = axes};
    return RUN_CALL(&call, stream, transform(&call, asked, &destination, &source, options));
}

ndcl_status ndcl_ifft(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                      ndcl_axes axes, const ndcl_fft_options *options)
{
    op_call call;
    const request asked = {.is_inverse = true, .axes = axes};
    return RUN_CALL(&call, stream, transform(&call, asked, &destination, &source, options));
}

ndcl_status ndcl_rfft(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                      ndcl_axes axes, const ndcl_fft_options *options)
{
    op_call call;
    const request asked = {.is_real = true, .axes = axes};
    return RUN_CALL(&call, stream, transform(&call, asked, &destination, &source, options));
}

ndcl_status ndcl_irfft(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                       ndcl_axes axes, const ndcl_fft_options *options)
{
    op_call call;
    const request asked = {.is_inverse = true, .is_real = true, .axes = axes};
    return RUN_CALL(&call, stream, transform(&call, asked, &destination, &source, options));
}
