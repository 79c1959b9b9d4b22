// Planning a reduction: which axes the lanes cover, and into how many chunks the work is cut.
#ifndef NDCL_PLAN_REDUCE_H
#define NDCL_PLAN_REDUCE_H

#include "plan/launch.h"

typedef struct {
    launch_plan first;
    launch_plan merge;     // Combines the chunks. It has no groups if there is only one.
    int64_t partial_bytes; // Of the buffer between the two.
} reduce_plan;

// `result` has the source's rank, with the reduced axes of length 1, and does not overlap it.
void plan_reduce(reduce_plan *plan, ndcl_reduction reduction, const ndcl_array *result,
                 const ndcl_array *source, axis_set axes, const device_traits *traits);

#endif
