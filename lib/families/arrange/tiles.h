// Planning a turn and a flip for each image of a batch.
#pragma once

#include "families/arrange/family.h"
#include "program/launch.h"

// All have one shape, and the target overlaps none of the others.
typedef struct {
    const ndcl_array *of[BATCH_COLUMNS]; // The turns or the flips may be null.
    int from, to;                        // They count from 0.
} orient_request;

void plan_orient(launch_plan *plan, const orient_request *request, const device_traits *traits);
