#include "cli/run/steps/fft_steps.h"

#include "cli/run/steps/arguments.h"

#include <inttypes.h>
#include <ndcl_fft.h>

typedef ndcl_status transform(ndcl_stream *, ndcl_array, ndcl_array, ndcl_axes,
                              const ndcl_fft_options *);

static ndcl_type type_of_result(transform *call, ndcl_type type)
{
    const bool is_single = type == NDCL_F16 || type == NDCL_F32 || type == NDCL_C64;
    if (call != ndcl_irfft) return is_single ? NDCL_C64 : NDCL_C128;
    return type == NDCL_F16 ? NDCL_F16 : is_single ? NDCL_F32 : NDCL_F64;
}

// A transformed axis counts frequencies, so it loses its name and coordinates.
static exit_status follow_axes(const step *s, workpiece *work, transform *call, ndcl_axes axes,
                               ndcl_shape *shape)
{
    *shape = ndcl_shape_of(work->view);
    for (int i = 0; i < axes.count; i++) {
        int64_t *length = &shape->length[axes.axis[i]];
        const bool is_last = i == axes.count - 1;
        const int least = is_last && call == ndcl_irfft ? 2 : 1;
        if (*length < least)
            return REFUSE(s, "axis %d has length %" PRId64 ", but needs at least %d",
                          (int)axes.axis[i], *length, least);
        if (is_last && call == ndcl_rfft) *length = *length / 2 + 1;
        if (is_last && call == ndcl_irfft) *length = 2 * (*length - 1);
        const int dimension = dimension_along(&work->trace, axes.axis[i]);
        if (dimension >= 0) work->trace.dimensions[dimension].axis = AXIS_LOST;
    }
    trace_values(&work->trace, VALUES_REPLACED);
    return SUCCEEDED;
}

static exit_status apply_transform(const step *s, workpiece *work, transform *call)
{
    ndcl_axes axes;
    ndcl_shape shape;
    const ndcl_type type = (ndcl_type)work->view.type;
    TRY(parse_axes(s, work, &axes));
    if (!axes.count) return REFUSE(s, "%s", "the array has no axis to transform");
    if (call == ndcl_rfft && (type == NDCL_C64 || type == NDCL_C128))
        return REFUSE(s, "it takes real numbers, but the array is %s", ndcl_type_name(type));
    TRY(follow_axes(s, work, call, axes, &shape));
    if (!work->stream) return pretend_result(s, work, type_of_result(call, type), shape);

    ndcl_array result = {0};
    const ndcl_status status = call(work->stream, ndcl_new(&result), work->view, axes, NULL);
    return take_result(s, work, status, &result);
}

exit_status apply_fft(const step *s, workpiece *work)
{
    return apply_transform(s, work, ndcl_fft);
}

exit_status apply_ifft(const step *s, workpiece *work)
{
    return apply_transform(s, work, ndcl_ifft);
}

exit_status apply_rfft(const step *s, workpiece *work)
{
    return apply_transform(s, work, ndcl_rfft);
}

exit_status apply_irfft(const step *s, workpiece *work)
{
    return apply_transform(s, work, ndcl_irfft);
}
