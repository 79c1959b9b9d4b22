// Planning a user's reduction or search. The built-in planner sees the largest input as its source,
// and the other mapped parameters follow the axes that it picks.
#pragma once

#include "families/map/plan.h"
#include "families/reduce/plan.h"

typedef struct {
    map_request operands; // The first is the result, with no strides along reduced axes.
    axis_set axes;
    bool finds_last;
    operator_arguments arguments;
} map_reduce_request;

typedef struct {
    reduce_plan launches;
    int64_t offset[MAX_PARAMETERS]; // Where they start in each mapped input.
    int64_t portions;
} map_reduce_plan;

// Portions are as for a map, and must run in order. Each has the passes of a reduction.
void plan_map_reduce(map_reduce_plan *plan, const map_reduce_request *request, int64_t portion,
                     int64_t pass, const device_traits *traits);
