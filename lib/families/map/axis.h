// The axes of a declared kernel's operands, for maps and for users' reductions. A layout's have too
// few columns, and as many as these would slow every other plan.
#pragma once

#include "base/integers.h"
#include "declared/parsing/declaration.h"

typedef struct {
    int64_t length;
    int64_t stride[MAX_PARAMETERS];
} map_axis;

static inline bool continues_in_all(const map_axis *inner, const map_axis *outer, int count)
{
    for (int n = 0; n < count; n++) {
        if (outer->stride[n] != inner->stride[n] * inner->length) return false;
    }
    return true;
}

// Merges the neighbours that are one axis in all `count` parameters. Returns how many are left.
static inline int merge_map_axes(map_axis *axes, int rank, int count)
{
    int kept = 0;
    for (int axis = 0; axis < rank; axis++) {
        if (kept > 0 && continues_in_all(&axes[kept - 1], &axes[axis], count))
            axes[kept - 1].length *= axes[axis].length;
        else if (kept++ != axis)
            axes[kept - 1] = axes[axis];
    }
    return kept;
}

static inline int shortest_outer_axis(const map_axis *axes, int rank)
{
    int shortest = 1;
    for (int axis = 2; axis < rank; axis++) {
        if (axes[axis].length <= axes[shortest].length) shortest = axis;
    }
    return shortest;
}

// The count of elements, or the furthest offset in any parameter if that is larger.
static inline int64_t largest_map_index(const map_axis *axes, int rank, int count)
{
    int64_t largest = 1;
    for (int axis = 0; axis < rank; axis++)
        largest *= axes[axis].length;
    for (int n = 0; n < count; n++) {
        int64_t reach = 0;
        for (int axis = 0; axis < rank; axis++)
            reach += (axes[axis].length - 1) * magnitude(axes[axis].stride[n]);
        largest = larger(largest, reach);
    }
    return largest;
}
