// What the planners of a reduction for GPUs and CPUs share.
#pragma once

#include "families/reduce/operators.h"
#include "families/reduce/plan.h"

typedef struct {
    const reduce_request *request;
    layout kept;
    layout reduced;
    signature program;
    int width;
    bool rows_adjoin; // In all that is read, the first reduced axis continues the first kept one.
    const device_traits *traits;
} reduce_problem;

// Plans one pass of a problem whose fields are all set.
void plan_pass(reduce_plan *plan, reduce_problem *problem, int64_t pass, bool wide);

// How many ways a job is split, among a GPU's work-items or a CPU's lanes.
typedef struct {
    const char *name;
    int kernel;
    int64_t kept;
    int64_t reduced;
} work_split;

void set_split(launch_plan *plan, work_split split);

// Cuts the reduced elements into about `wanted` chunks of whole rounds, or into as many as keep a
// total from taking too many additions.
void cut_chunks(reduce_parameters *p, const reduce_problem *problem, int64_t round, int64_t wanted);

// Each completes a plan whose walks are filled in.
void plan_gpu_reduce(launch_plan *plan, const reduce_problem *problem);
void plan_gpu_merge(launch_plan *plan, const reduce_problem *problem);
void plan_cpu_reduce(launch_plan *plan, const reduce_problem *problem);
void plan_cpu_merge(launch_plan *plan, const reduce_problem *problem);
