// What the strategies for a copy share.
#pragma once

#include "families/copy/family.h"
#include "program/launch.h"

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
// Whether the source has another inner axis than the target, and is not just broadcast along that.
bool transposes(const copy_problem *problem);

// Bytes along the target's first axis.
int64_t row_bytes(const copy_problem *problem);

// Whether the target is too large to be worth keeping in a CPU's cache.
bool should_stream(const copy_problem *problem);

// The axes, dealt out between the two arrays so that each gets a long run of its own.
typedef struct {
    int count;
    int axis[MAX_AXES]; // In the order in which they were dealt,
    int side[MAX_AXES]; // and to TARGET or SOURCE.
    int64_t elements[2];
    int64_t run[2]; // Elements that each array got before the other took an axis that it wanted.
} axis_deal;

// Deals the axes from `first` on. Until both fill their tiles, each takes its innermost free one.
axis_deal deal_axes(const copy_problem *problem, int first);

// The first serves only where each array has a long run of its own.
bool plan_full_tiles(launch_plan *plan, const copy_problem *problem);
bool plan_any_tiles(launch_plan *plan, const copy_problem *problem);

bool plan_channels(launch_plan *plan, const copy_problem *problem);
bool plan_ragged_tiles(launch_plan *plan, const copy_problem *problem);
bool plan_packed(launch_plan *plan, const copy_problem *problem);
bool plan_strips(launch_plan *plan, const copy_problem *problem);
bool plan_staged(launch_plan *plan, const copy_problem *problem);
