// What the planners of a turn share.
#pragma once

#include "families/turn/family.h"
#include "program/launch.h"

// Element (x, y) takes the value of (y, x), with either of those counted from the far end.
typedef struct {
    int64_t length;
    int64_t x_stride, y_stride; // x runs along the rows in memory.
    bool flips_x, flips_y;
    layout batch;
} squares;

// 2 for a transpose, and 4 for a quarter turn.
static inline int order_of(const squares *matrices)
{
    return matrices->flips_x == matrices->flips_y ? 2 : 4;
}

// Gives the grid the part of a matrix of that side whose orbits cover all of it.
void measure_grid(turn_grid *grid, int order, int64_t length);

// Cuts `length` into as few tiles as `volume` allows, of about equal size. Their side is a multiple
// of `grain`, a power of two, where that costs no further tile.
int64_t choose_side(int64_t length, int64_t volume, int64_t grain);

// Cuts a measured grid into tiles of that side.
void cut_grid(turn_grid *grid, int order, int64_t side);

// Completes a plan that has been begun, for a GPU and any layout.
void plan_orbits(launch_plan *plan, const squares *matrices, const device_traits *traits);
