// How a reduction divides its source: into groups, one for each element of the result.
#pragma once

#include "support/arrays/guarded.h"
#include "support/arrays/numbers.h"

typedef struct {
    ndcl_axes axes, reduced_last;
    bool keeps_axes;
    ndcl_shape result;
    int64_t size; // Of each group.
} grouping;

grouping roll_grouping(ndcl_shape shape);

// The expected elements of a view in `memory`: group after group, each in the order of its indices.
// The caller frees them.
number *gather_groups(const guarded_memory *memory, const modelled_view *view,
                      const grouping *groups);
