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

// A table of these ends with one that suits and serves every problem.
typedef struct {
    const char *name;
    bool (*suits)(const copy_problem *); // Null for any.
    // Fills in a plan that has been begun, or returns false if it cannot serve the problem.
    bool (*plan)(launch_plan *, const copy_problem *);
} copy_strategy;

extern const copy_strategy gpu_copy_strategies[], cpu_copy_strategies[];
extern const int gpu_copy_strategy_count, cpu_copy_strategy_count;

bool is_one_row(const copy_problem *problem);
bool transposes(const copy_problem *problem);

// Bytes along the target's first axis.
int64_t row_bytes(const copy_problem *problem);

// The axes from `first` on, dealt in turn to whichever array has the fewest elements so far. Each
// takes its innermost free axis.
typedef struct {
    int count;
    int axis[MAX_AXES];
    int side[MAX_AXES];
    int64_t run[2]; // Elements that each array got before the other took an axis that it wanted.
} axis_deal;

axis_deal deal_axes(const copy_problem *problem, int first);

// Sees the axes from `first_axis` on as a matrix.
void fill_matrix(tiled_parameters *p, const copy_problem *problem, int first_axis);

// Returns how many tiles there are, with those that only fill up the last band.
int64_t number_tiles(tiled_parameters *p, const int side[2], int64_t widest_band);

// Whether the target is too large to be worth keeping in a CPU's cache.
bool should_stream(const copy_problem *problem);

bool plan_packed(launch_plan *plan, const copy_problem *problem);
bool plan_staged(launch_plan *plan, const copy_problem *problem);

#endif
