// What the strategies for a copy share.
#ifndef NDCL_PLAN_COPY_PROBLEM_H
#define NDCL_PLAN_COPY_PROBLEM_H

#include "plan/launch.h"

typedef struct {
    layout all;
    int order[2][MAX_AXES]; // The axes from the innermost outwards, in the target and the source.
    int width[2];           // Bytes of an element of each.
    bool moves;             // Whether the bits stay as they are.
    signature program;
    const device_traits *traits;
} copy_problem;

// The axes from `first` on, dealt in turn to whichever array has the fewest elements so far. Each
// takes its innermost free axis.
typedef struct {
    int count;
    int axis[MAX_AXES];
    int side[MAX_AXES];
    int64_t run[2]; // Elements that each array got before the other took an axis that it wanted.
} axis_deal;

axis_deal deal_axes(const copy_problem *problem, int first);

// Whether the target is too large to be worth keeping in a CPU's cache.
bool should_stream(const copy_problem *problem);

// Each fills in a plan that has been begun, or returns false if it cannot serve the problem.
bool plan_rows(launch_plan *plan, const copy_problem *problem);
bool plan_general(launch_plan *plan, const copy_problem *problem);
bool plan_tiled(launch_plan *plan, const copy_problem *problem);
bool plan_packed(launch_plan *plan, const copy_problem *problem);
bool plan_cpu_rows(launch_plan *plan, const copy_problem *problem);
bool plan_cpu_tiled(launch_plan *plan, const copy_problem *problem);
bool plan_cpu_tiled_runs(launch_plan *plan, const copy_problem *problem);

#endif
