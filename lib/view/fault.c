#include "view/fault.h"

#include "base/integers.h"
#include "base/status.h"
#include "view/text/shape_text.h"

#include <string.h>

ndcl_array error_view(const ndcl_array *array, fault found)
{
    ndcl_array view = *array;
    if (array->kind == NDCL_KIND_ERROR) return view;

    view.kind = NDCL_KIND_ERROR;
    view.flags = 0;
    view.payload.opaque[0] = found.reason;
    view.payload.opaque[1] = found.value;
    view.payload.opaque[2] = found.axis;
    return view;
}

// An error view has no use for its strides, so they hold the second shape.
ndcl_array shape_error_view(const ndcl_array *array, fault_reason reason, const ndcl_shape *wanted)
{
    ndcl_array view = error_view(array, (fault){reason, wanted->rank, 0});
    memcpy(view.strides, wanted->length, (size_t)wanted->rank * sizeof *view.strides);
    return view;
}

const char *describe_kind(int kind)
{
    static const char *const phrases[] = {
        [NDCL_KIND_UNSET] = "unset",
        [NDCL_KIND_DEVICE] = "a device array",
        [NDCL_KIND_HOST] = "a host array",
        [NDCL_KIND_SCALAR] = "a scalar",
        [NDCL_KIND_NEW] = "a request for a new array",
    };
    const bool is_known = kind >= 0 && kind < COUNT_OF(phrases) && phrases[kind];
    return is_known ? phrases[kind] : "not an ndcl_array";
}

static shape_text format_any_shape(int64_t rank, const int64_t *lengths)
{
    return format_shape(rank >= 0 && rank <= NDCL_MAX_RANK ? rank : 0, lengths);
}

static ndcl_status word_fault(const ndcl_array *array, fault found)
{
    const shape_text shape = format_any_shape(array->rank, array->shape);
    const shape_text wanted = format_any_shape(found.value, array->strides);
    const long long value = found.value;

    switch (found.reason) {
    case FAULT_KIND:
        return FAIL(NDCL_ERROR_ARGUMENT, "a view needs a device or host array, but this one is %s",
                    describe_kind((int)value));
    case FAULT_TYPE:
        return FAIL(NDCL_ERROR_TYPE, "type %lld is not an ndcl_type", value);
    case FAULT_RANK:
        return FAIL(NDCL_ERROR_SHAPE, "rank %lld is not between 0 and %d", value, NDCL_MAX_RANK);
    case FAULT_NEGATIVE_LENGTH:
        return FAIL(NDCL_ERROR_SHAPE, "shape %s has a negative length", shape.text);
    case FAULT_TOO_LARGE:
        return FAIL(NDCL_ERROR_SHAPE, "shape %s is too large: its size overflows", shape.text);
    case FAULT_STRIDES:
        return FAIL(NDCL_ERROR_SHAPE, "strides %s overflow for shape %s",
                    format_any_shape(array->rank, array->strides).text, shape.text);
    case FAULT_NULL_DATA:
        return FAIL(NDCL_ERROR_ARGUMENT, "the data of a host array of shape %s is null",
                    shape.text);
    case FAULT_NULL_STRIDES:
        return FAIL(NDCL_ERROR_ARGUMENT, "the strides for shape %s are null", shape.text);
    case FAULT_AXIS_COUNT:
        return FAIL(NDCL_ERROR_AXIS, "a list holds 0 to %d axes, not %lld", NDCL_MAX_RANK, value);
    case FAULT_AXIS_RANGE:
        return FAIL(NDCL_ERROR_AXIS, "axis %lld is out of range for shape %s", value, shape.text);
    case FAULT_AXIS_REPEATED:
        return FAIL(NDCL_ERROR_AXIS, "axis %lld is repeated for shape %s", value, shape.text);
    case FAULT_PERMUTATION:
        return FAIL(NDCL_ERROR_AXIS, "a permutation of shape %s needs %d axes, not %lld",
                    shape.text, array->rank, value);
    case FAULT_INDEX:
        return FAIL(NDCL_ERROR_SHAPE, "index %lld is out of range for axis %d of shape %s", value,
                    (int)found.axis, shape.text);
    case FAULT_ZERO_STEP:
        return FAIL(NDCL_ERROR_ARGUMENT, "a slice's step cannot be 0");
    case FAULT_BROADCAST:
        return FAIL(NDCL_ERROR_SHAPE, "cannot broadcast shape %s to %s", shape.text, wanted.text);
    case FAULT_RESHAPE_COUNT:
        return FAIL(NDCL_ERROR_SHAPE, "cannot reshape %s to %s", shape.text, wanted.text);
    case FAULT_RESHAPE_COPY:
        return FAIL(NDCL_ERROR_SHAPE, "reshaping this view of shape %s to %s needs a copy first",
                    shape.text, wanted.text);
    case FAULT_MOVE_COUNT:
        return FAIL(NDCL_ERROR_AXIS, "cannot move %lld axes to %d places", value, (int)found.axis);
    case FAULT_SPAN_COUNT:
        return FAIL(NDCL_ERROR_AXIS, "cannot slice %lld axes of shape %s", value, shape.text);
    case FAULT_NULL_SPANS:
        return FAIL(NDCL_ERROR_ARGUMENT, "the spans of a slice are null");
    case FAULT_NEW_AXES_UNLISTED:
        return FAIL(NDCL_ERROR_AXIS, "new axes must be listed, not given as NDCL_ALL_AXES");
    case FAULT_NEW_AXIS_RANGE:
        return FAIL(NDCL_ERROR_AXIS, "new axis %lld is out of range when shape %s grows to rank %d",
                    value, shape.text, (int)found.axis);
    case FAULT_SQUEEZE:
        return FAIL(NDCL_ERROR_SHAPE, "cannot squeeze axis %lld of shape %s: its length is not 1",
                    value, shape.text);
    case FAULT_WINDOW_COUNT:
        return FAIL(NDCL_ERROR_SHAPE, "a window along %d axes needs as many lengths, not %lld",
                    (int)found.axis, value);
    case FAULT_WINDOW:
        return FAIL(NDCL_ERROR_SHAPE, "a window of length %lld does not fit axis %d of shape %s",
                    value, (int)found.axis, shape.text);
    default:
        return FAIL(NDCL_ERROR_ARGUMENT, "the array is damaged");
    }
}

ndcl_status report_fault(const ndcl_array *array, fault found)
{
    return found.reason ? word_fault(array, found) : NDCL_OK;
}

ndcl_status report_error_view(const ndcl_array *view)
{
    const int64_t *details = view->payload.opaque;
    return word_fault(view, (fault){(fault_reason)details[0], details[1], details[2]});
}
