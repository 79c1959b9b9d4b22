// Planning a selection: which kernel suits the lines, and how they are shared out.
#pragma once

#include "families/select/family.h"
#include "program/launch.h"

// The lines of a source, each with its places in the results.
typedef struct {
    signature program;
    const device_traits *traits;
    layout lines;
    layout_axis along; // A line's length, and the strides of its elements and its results.
    bool is_regular;   // Whether one stride leads through a line.
} line_set;

// A line runs over `axes`. The results have the source's other axes, and may be null. A line of
// several axes needs `any_order`, which lets its elements be taken as they lie in memory.
line_set lay_out_lines(signature program, const ndcl_array *const views[COLUMNS], axis_set axes,
                       bool any_order, const device_traits *traits);

// Whether the lines must be made contiguous first.
bool needs_packing(const line_set *set);

// Whether top-k's picks come out in order, and not by index.
bool picks_in_order(const line_set *set);

// Whether top-k gains from finding the best element of each segment first.
bool has_few_picks(const line_set *set, int64_t k);

// Makes each whole segment of each line a line of its own, with one result.
void cut_into_segments(line_set *set);

// Whether to sort the lines, and read the quantiles off them.
bool is_better_sorted(const line_set *set, int64_t quantiles);

typedef struct {
    launch_plan launch; // For lines in chunks, the first half of a pass,
    launch_plan merge;  // and the second.
    int passes;         // Zero unless lines are cut into chunks.
    int quantiles;      // How many a launch can find.
    int64_t record_bytes, chunk_bytes, candidate_bytes;
} select_plan;

// `wanted` holds the order, and k or the quantiles. The planners fill in the other parameters.
// There must be lines, and only those that count as sorted may be empty.
void plan_selection(select_plan *plan, const line_set *set, const select_parameters *wanted);
void plan_sorted(select_plan *plan, const line_set *set, const select_parameters *wanted);

// For a kernel whose work-items each do one job, of which a line has `parts`.
void plan_jobs(launch_plan *plan, int kernel, const line_set *set, int64_t parts,
               const select_parameters *wanted);
