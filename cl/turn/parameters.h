// What the planner of a turn tells its kernels.
#ifndef NDCL_CL_TURN_PARAMETERS_H
#define NDCL_CL_TURN_PARAMETERS_H

#include "cl/common/parameters.h"

enum { MAX_ORBIT = 4 };

// Block (u, v) of each member of an orbit takes the value of block (u, v) of the next.
typedef struct {
    int64_t offset, u_stride, v_stride;
} turn_member;

// The part of a matrix whose orbits cover all of it: a triangle, or a quarter.
typedef struct {
    int64_t u_length, v_length; // In blocks,
    divisor side;               // as is a tile's side,
    int64_t pitch;              // and on a GPU the distance of its rows in local memory.
    divisor tiles, tiles_in_row;
    int64_t matrices; // In one box,
    divisor lead;     // and those of them whose elements alternate in memory.
} turn_grid;

// Square matrices that are transposed (order 2) or given a quarter turn (order 4) in place.
typedef struct {
    int64_t offset;
    int32_t order;
    int32_t moves_rows;  // CPU: whether rows of pixels are contiguous, and long enough for vectors.
    int64_t row_step[2]; // Negative where rows are stored, or loaded, from the last to the first.
    int64_t boxes;       // CPU: all boxes,
    int64_t share;       // and those of each work-item.
    turn_member members[MAX_ORBIT];
    turn_grid grid;
    walk batch;
    walk_axis axes[MAX_AXES - 2];
} turn_parameters;

// The same for a GPU's orbits of any alignment. x runs along the rows in memory, and y across them.
// Element (x, y) takes the value of (y, x), with either of those counted from the far end.
typedef struct {
    int64_t offset;
    int32_t order;     // 1 if a tile is a whole matrix.
    int32_t row_packs; // In local memory, with their padding.
    int32_t flips_x, flips_y;
    int64_t length, x_stride, y_stride;
    int64_t boxes;
    turn_grid grid;
    divisor row_items; // Work-items along a row of a tile, which is `side` pixels of `lead`.
    // A box has `lead` of the channels, whose elements alternate in memory, and `matrices` of the
    // layers. Their lengths count boxes, and THIRD is the true length.
    walk_axis channels, layers;
    walk batch;
    walk_axis axes[MAX_AXES - 2];
} orbit_parameters;

#endif
