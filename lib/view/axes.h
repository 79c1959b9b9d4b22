// Lists of axes, resolved against an array's rank.
#pragma once

#include "view/fault.h"

// Bit n stands for axis n.
typedef uint32_t axis_set;

static inline axis_set only_axis(int axis)
{
    return UINT32_C(1) << axis;
}

static inline axis_set every_axis(int rank)
{
    return only_axis(rank) - 1;
}

static inline bool has_axis(axis_set set, int axis)
{
    return set & only_axis(axis);
}

// Rewrites `axes` as an explicit list of distinct axes that count from 0.
fault normalise_axes(ndcl_axes *axes, int rank);

// `axes` must be normalised.
axis_set set_of_axes(const ndcl_axes *axes);

// Turns `array` into a view of itself, and normalises `axes` unless that is null. If either is at
// fault, makes it an error view and returns false.
bool begin_view(ndcl_array *array, ndcl_axes *axes);

ndcl_status resolve_axes(ndcl_axes axes, const ndcl_array *array, axis_set *set);
ndcl_status resolve_axis(int given, const ndcl_array *array, int *axis);
