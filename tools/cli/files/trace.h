// What has become of a file's dimensions and values. A trace tells a reader which part of the file
// is needed, and a writer how coordinates and attributes follow the data.
#ifndef NDCL_CLI_FILES_TRACE_H
#define NDCL_CLI_FILES_TRACE_H

#include <ndcl.h>

enum {
    AXIS_SELECTED = -1, // Fixed at one index.
    AXIS_LOST = -2,     // Reduced or reshaped away.
};

// Index i along `axis` of the array is index `start + i * step` of the file's dimension.
typedef struct {
    int axis;
    int64_t start, step, length;
} dimension_trace;

// In rising order of how much of what was known about the values no longer holds.
typedef enum {
    VALUES_MOVED,
    VALUES_SLICED,
    VALUES_PICKED, // As minima or maxima.
    VALUES_CONVERTED,
    VALUES_AVERAGED,
    VALUES_SPREAD, // They tell how far apart the old ones were.
    VALUES_SUMMED,
    VALUES_REPLACED, // By another quantity, such as a count, an index or a square.
} value_change;

typedef struct {
    int rank; // The file's.
    dimension_trace dimensions[NDCL_MAX_RANK];
    value_change values;
    bool is_computed; // By a step that is neither a move nor a cast.
} trace;

trace untouched_trace(ndcl_shape shape);

// The file's dimension that lies along `axis`, or -1.
int dimension_along(const trace *t, int axis);

void trace_values(trace *t, value_change change);

// Axis i becomes axis `destination[i]`, which may be AXIS_SELECTED or AXIS_LOST.
void trace_move(trace *t, const int *destination);

// Keeps `length` indices along `axis`.
void trace_slice(trace *t, int axis, int64_t start, int64_t step, int64_t length);

// The indices that a trace keeps of each dimension, in the file's order.
typedef struct {
    ndcl_shape shape;
    int64_t start[NDCL_MAX_RANK], step[NDCL_MAX_RANK];
} region;

region region_of(const trace *t);

// Views the elements of region_of(t) as the traced array. No dimension may be lost.
ndcl_array arrange_region(ndcl_array elements, const trace *t);

#endif
