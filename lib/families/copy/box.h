// Choosing the box of elements that one work-group of a GPU moves, so that it has long runs in both
// arrays, and cutting the array into such boxes.
#pragma once

#include "families/copy/problem.h"

typedef struct {
    const copy_problem *problem;
    layout all; // THIRD is the stride in local memory.
    int64_t extent[MAX_AXES];
    int capacity;
    int cut_axis[2]; // Where it ends each array's run, or -1.
    int row_axes;    // The first axes, as far as the box is contiguous in the target.
    int64_t row_length;
    int64_t sector; // In elements of the target.
    kernel_sizes sizes;
} box;

static inline bool is_whole(const box *shape, int axis)
{
    return shape->extent[axis] == shape->all.axis[axis].length;
}

// Finds extents of at most `capacity` elements and the row that they make. Fills in `p`'s cuts, and
// says where rows are ragged.
void shape_box(packed_parameters *p, box *shape);

// The size of pieces of at most `limit`, as even as multiples of `grain` can be.
int64_t even_piece(int64_t length, int64_t limit, int64_t grain);

// Pieces along the source's innermost axes keep to whole words, which saves a second load.
int64_t word_grain(const layout_axis *axis, int pack);
