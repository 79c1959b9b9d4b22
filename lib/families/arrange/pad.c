#include "base/integers.h"
#include "base/sized.h"
#include "families/arrange/rows.h"
#include "families/arrange/staging.h"
#include "view/scalar.h"

#include <inttypes.h>
#include <string.h>

static ndcl_status read_options(ndcl_pad_options *options, const ndcl_pad_options *given, int type)
{
    TRY(read_sized("options", options, sizeof *options, given));
    if (options->reserved) return FAIL(NDCL_ERROR_ARGUMENT, "options.reserved is not zero");
    if (options->mode < NDCL_PAD_CONSTANT || options->mode > NDCL_PAD_SYMMETRIC)
        return FAIL(NDCL_ERROR_ARGUMENT, "options.mode is %d, which is not an ndcl_pad_mode",
                    options->mode);

    if (options->value.kind == NDCL_KIND_UNSET)
        options->value = ndcl_integer(0);
    else if (options->mode != NDCL_PAD_CONSTANT)
        return FAIL(NDCL_ERROR_ARGUMENT,
                    "options.value is set, but only NDCL_PAD_CONSTANT uses it");
    TRY(check_scalar("options.value", &options->value));
    return convert_scalar("options.value", &options->value, type);
}

static ndcl_status widen(ndcl_shape *shape, pad_request *request, int axis, int64_t before,
                         int64_t after)
{
    int64_t *length = &shape->length[axis];
    if (before < 0 || after < 0)
        return FAIL(NDCL_ERROR_ARGUMENT,
                    "the widths for axis %d are %" PRId64 " and %" PRId64
                    ", but cannot be negative",
                    axis, before, after);
    if (*length == 0 && (before || after) && request->mode != NDCL_PAD_CONSTANT)
        return FAIL(NDCL_ERROR_SHAPE, "axis %d is empty, so only a constant can pad it", axis);
    if (add_overflows(*length, before, length) || add_overflows(*length, after, length))
        return FAIL(NDCL_ERROR_SHAPE, "the padded length of axis %d overflows", axis);
    request->before[axis] = before;
    return NDCL_OK;
}

static ndcl_status pad(op_call *call, const ndcl_array *destination, const ndcl_array *view,
                       ndcl_axes axes, const int64_t *widths, const ndcl_pad_options *given)
{
    operand source, target;
    ndcl_pad_options options;
    TRY(take_input(call, "source", view, &source));
    TRY(read_options(&options, given, view->type));
    TRY(report_fault(view, normalise_axes(&axes, view->rank)));

    pad_request request = {.mode = (ndcl_pad_mode)options.mode};
    result_spec result = {.type = view->type, .shape = ndcl_shape_of(*view)};
    for (int i = 0; i < axes.count; i++, widths += 2) {
        TRY(check_pointer("widths", widths));
        TRY(widen(&result.shape, &request, axes.axis[i], widths[0], widths[1]));
    }
    TRY(take_output(call, "destination", destination, &result, &target));
    if (!cast_is_move(view->type, target.view.type))
        TRY(convert_scalar("options.value", &options.value, target.view.type));
    memcpy(request.value, options.value.payload.opaque, sizeof request.value);
    TRY(suit_to_target(call, &source, &target, 0));

    launch_plan plan;
    plan_pad(&plan, &request, &target.view, &source.view, traits_of(call->stream));
    return add_step(call, &plan, (buffer_list){{target.memory, source.memory}});
}

ndcl_status ndcl_pad(ndcl_stream *stream, ndcl_array destination, ndcl_array source, ndcl_axes axes,
                     const int64_t *widths, const ndcl_pad_options *options)
{
    op_call call;
    return RUN_CALL(&call, stream, pad(&call, &destination, &source, axes, widths, options));
}
