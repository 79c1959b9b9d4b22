// A view beside its model: the list of the places in memory that its elements come from. Each
// step is taken by both, and the model knows nothing of strides.
#pragma once

#include <ndcl.h>

typedef struct {
    ndcl_array array;
    ndcl_shape shape;
    int64_t count;
    int64_t *place; // For each element, in row-major order.
} modelled_view;

typedef enum {
    STEP_FLIP,
    STEP_PERMUTE,
    STEP_TRANSPOSE,
    STEP_ROT90,
    STEP_SLICE,
    STEP_SELECT,
    STEP_RESHAPE,
    STEP_BROADCAST
} step_kind;

typedef struct {
    step_kind kind;
    ndcl_axes axes;        // Of a flip, a permutation or a turn.
    int turns;             // Of a turn.
    int axis;              // Of a slice or a selection,
    int64_t first, stride; // with the indices that it takes,
    int64_t start, stop;   // and the bounds or the index that spell them for the library.
    ndcl_shape shape;      // After a slice, a reshape or a broadcast.
} view_step;

int64_t shape_count(ndcl_shape shape);
bool lists_axis(ndcl_axes axes, int axis, int64_t rank);

// A row-major array of `shape`, after the first `skipped` elements of a one-axis array.
modelled_view model_rows(ndcl_array memory, int64_t skipped, ndcl_shape shape);

// A further model of the same view.
modelled_view model_again(const modelled_view *view);

// Also adds the step to the story.
void take_step(modelled_view *view, view_step step);

void free_model(modelled_view *view);
