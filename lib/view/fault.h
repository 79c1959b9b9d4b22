// Why a view cannot be made. The details travel in the view until an operation words them.
#pragma once

#include <ndcl.h>

typedef enum {
    FAULT_NONE,
    FAULT_KIND,
    FAULT_TYPE,
    FAULT_RANK,
    FAULT_NEGATIVE_LENGTH,
    FAULT_TOO_LARGE,
    FAULT_STRIDES,
    FAULT_NULL_DATA,
    FAULT_NULL_STRIDES,
    FAULT_AXIS_COUNT,
    FAULT_AXIS_RANGE,
    FAULT_AXIS_REPEATED,
    FAULT_PERMUTATION,
    FAULT_INDEX,
    FAULT_ZERO_STEP,
    FAULT_BROADCAST,
    FAULT_RESHAPE_COUNT,
    FAULT_RESHAPE_COPY,
    FAULT_MOVE_COUNT,
    FAULT_SPAN_COUNT,
    FAULT_NULL_SPANS,
    FAULT_NEW_AXES_UNLISTED,
    FAULT_NEW_AXIS_RANGE,
    FAULT_SQUEEZE,
    FAULT_WINDOW_COUNT,
    FAULT_WINDOW,
} fault_reason;

typedef struct {
    fault_reason reason;
    int64_t value; // The axis, index, rank or other number at fault.
    int64_t axis;  // Of an index or a window, or else the number that `value` is held against.
} fault;

#define NO_FAULT ((fault){FAULT_NONE, 0, 0})

// What keeps `array` from being a sound device or host array.
fault find_fault(const ndcl_array *array);

// An `array` that is itself an error passes through, since the first fault is the cause.
ndcl_array error_view(const ndcl_array *array, fault found);

// The same for a fault that concerns a second shape, whose rank must be valid.
ndcl_array shape_error_view(const ndcl_array *array, fault_reason reason, const ndcl_shape *wanted);

ndcl_status report_fault(const ndcl_array *array, fault found);
ndcl_status report_error_view(const ndcl_array *view);

// Such as "a host array".
const char *describe_kind(int kind);
