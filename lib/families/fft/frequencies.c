// The frequency of each point of a spectrum, and moving the zero frequency to the middle.
#include "families/copy/copy.h"
#include "families/elementwise/create.h"
#include "view/axes.h"

#include <inttypes.h>
#include <math.h>
#include <ndcl_fft.h>

static ndcl_status shift(op_call *call, const ndcl_array *destination, const ndcl_array *source,
                         ndcl_axes axes, int sign)
{
    axis_set ignored;
    int64_t shifts[NDCL_MAX_RANK];
    TRY(check_array("source", source, NDCL_KIND_DEVICE));
    TRY(resolve_axes(axes, source, &ignored));
    normalise_axes(&axes, source->rank);
    for (int i = 0; i < axes.count; i++)
        shifts[i] = sign * (source->shape[axes.axis[i]] / 2);
    return roll_views(call, destination, source, axes, shifts);
}

ndcl_status ndcl_fftshift(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                          ndcl_axes axes)
{
    op_call call;
    return RUN_CALL(&call, stream, shift(&call, &destination, &source, axes, 1));
}

ndcl_status ndcl_ifftshift(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                           ndcl_axes axes)
{
    op_call call;
    return RUN_CALL(&call, stream, shift(&call, &destination, &source, axes, -1));
}

static ndcl_status list_frequencies(op_call *call, const ndcl_array *destination, int64_t length,
                                    double spacing, bool is_real)
{
    if (length < 1)
        return FAIL(NDCL_ERROR_SHAPE, "the length is %" PRId64 ", but must be at least 1", length);
    const double step = 1 / ((double)length * spacing);
    if (!isfinite(spacing) || !isfinite(step))
        return FAIL(NDCL_ERROR_ARGUMENT, "the spacing is %g, which gives no finite frequencies",
                    spacing);

    operand target, inputs[3];
    const int64_t count = is_real ? length / 2 + 1 : length,
                  positive = is_real ? count : (length + 1) / 2;
    const result_spec result = {.type = NDCL_F64, .shape = NDCL_SHAPE(count)};
    TRY(take_output(call, "destination", destination, &result, &target));
    const int computing = generated_type(target.view.type);
    inputs[0] = scalar_operand(NDCL_I64, &positive);
    inputs[1] = scalar_operand(NDCL_I64, &length);
    TRY(take_number("the step between frequencies", step, computing, &inputs[2]));
    return run_builtin(call, &(builtin_job){MAP_FREQUENCY, computing, computing, .inputs = inputs},
                       &target);
}

ndcl_status ndcl_fftfreq(ndcl_stream *stream, ndcl_array destination, int64_t length,
                         double spacing)
{
    op_call call;
    return RUN_CALL(&call, stream, list_frequencies(&call, &destination, length, spacing, false));
}

ndcl_status ndcl_rfftfreq(ndcl_stream *stream, ndcl_array destination, int64_t length,
                          double spacing)
{
    op_call call;
    return RUN_CALL(&call, stream, list_frequencies(&call, &destination, length, spacing, true));
}
