// Planning a reduction: how a job is split over the axes, and into how many chunks the work is cut.
#pragma once

#include "families/reduce/family.h"
#include "program/launch.h"

// Only the source's shape counts: the other views give an offset, and a stride for each of its
// axes. Outputs overlap no input.
typedef struct {
    int operation;
    const ndcl_array *result;
    const ndcl_array *source;
    const ndcl_array *third; // Null, or argmin's and argmax's values, or find's thresholds.
    axis_set axes;
    operator_arguments arguments;
} reduce_request;

typedef struct {
    launch_plan first;
    launch_plan merge;     // Combines the chunks. It has no groups if there is only one.
    int64_t partial_bytes; // Of the buffer between the two.
    int64_t next_pass;     // Zero after the last.
} reduce_plan;

// Chunks that run side by side cannot stop each other, nor can a match stop a walk that is out of
// the indices' order. Such a search goes in passes of growing length, each of which skips the
// outputs that are settled. The first pass is 0.
void plan_reduce(reduce_plan *plan, const reduce_request *request, int64_t pass,
                 const device_traits *traits);
