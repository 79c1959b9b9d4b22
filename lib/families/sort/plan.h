// Planning a sort: whether lines are sorted whole or in several launches, and in what scratch.
#pragma once

#include "families/sort/family.h"
#include "families/sort/order.h"
#include "program/launch.h"

// The columns are those of cl/sort/parameters.h.
typedef struct {
    const ndcl_array *views[COLUMNS]; // Only the source must be there.
    sort_request request;
    bool keeps_keys; // Otherwise the target is only room for keys on their way.
    bool in_place;
} sort_problem;

typedef struct {
    int kernel;
    int64_t groups;
    int64_t jobs, share; // CPU.
} sort_launch;

enum { MAX_SORT_LAUNCHES = 5 };

typedef struct {
    launch_plan common; // Each launch has its program and its parameters.
    int passes;         // Each makes all the launches.
    int launch_count;
    sort_launch launches[MAX_SORT_LAUNCHES];
    int64_t spare_bytes, spare_index_bytes, table_bytes, workspace_bytes;
} sort_plan;

// Whether such lines are sorted in one launch. Longer ones need a target, wanted or not.
bool sorts_whole_lines(const ndcl_array *keys, int axis, bool with_indices,
                       const device_traits *traits);

// The target is the very same elements as the source, or does not overlap it.
void plan_sort(sort_plan *plan, const sort_problem *problem, const device_traits *traits);

// Completes `common` for one launch of one pass.
const launch_plan *select_launch(sort_plan *plan, int pass, int launch);

// `sorted[..., i, ...] = values[..., indices[..., i, ...], ...]`, by the program for such keys.
void plan_following(launch_plan *plan, int key_width, int axis,
                    const ndcl_array *const views[COLUMNS], const device_traits *traits);

// For the planners of each shape of device. Each completes a plan that has its lines' strides.
int64_t longest_whole_line_on_gpu(signature program, const device_traits *traits);
int64_t longest_whole_line_on_cpu(signature program);
void plan_gpu_sort(sort_plan *plan, layout *lines, int bits, const device_traits *traits);
void plan_cpu_sort(sort_plan *plan, const layout *lines, const device_traits *traits);
