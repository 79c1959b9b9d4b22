// What has become of a file's dimensions and values. A trace tells a reader which part of the file
// is needed, and a writer how coordinates and attributes follow the data.
#pragma once

#include <ndcl.h>

enum {
    AXIS_SELECTED = -1, // Fixed at one index.
    AXIS_LOST = -2,     // Reduced or reshaped away.
};

// Index i along `axis` of the array is index `start + i * step` of the file's dimension, or if
// there is a table, the index that it lists at that place.
typedef struct {
    int axis;
    int64_t start, step, length;
    int64_t *table;    // Made by a take or a roll, and freed by free_tables.
    bool was_backward; // When the table was made.
    bool is_picked;    // Indices may have been left out, whatever the length.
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

// Keeps these indices along `axis`, which are in range. Returns false if memory runs out.
bool trace_indices(trace *t, int axis, const int64_t *indices, int64_t count);

void free_tables(trace *t);

// Whether the dimension runs against the file's order. If it has no order, whether it last did.
bool is_backward(const dimension_trace *dimension);

// Whether it may lack some of the `length` indices that it has in the file.
bool is_cut(const dimension_trace *dimension, int64_t length);

// Evenly spaced indices of each dimension, in the file's order, that hold all that a trace keeps.
typedef struct {
    ndcl_shape shape;
    int64_t start[NDCL_MAX_RANK], step[NDCL_MAX_RANK];
} region;

region region_of(const trace *t);

// Views the elements of region_of(t) as the traced array. No dimension may be lost, or have a
// table.
ndcl_array arrange_region(ndcl_array elements, const trace *t);

// Copies the row-major elements of region_of(t), each of `size` bytes, to `target` as the traced
// array. No dimension may be lost.
void gather_region(void *target, const void *elements, size_t size, const trace *t);
