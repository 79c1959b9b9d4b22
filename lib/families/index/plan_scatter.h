// The planner of puts and of reductions at indices, once the indices have become keys.
#pragma once

#include "families/index/plan.h"

// The walks of scatter_parameters. The offsets are those of `inner`.
typedef struct {
    signature program;
    key_space keys;
    layout inner, positions, outer;
    const device_traits *traits;
} scatter_problem;

// `frame` is a selection's, and `values` has its shape.
void lay_out_scatter(scatter_problem *problem, const ndcl_array *frame, axis_set positions,
                     const ndcl_array *values);

// Elements in a slice.
static inline int64_t slice_size(const scatter_problem *problem)
{
    return problem->inner.count * problem->outer.count;
}

// Makes the source a buffer that holds `count` totals for each element of a slice.
void read_partials(scatter_problem *problem, int64_t count);

// Writes the ledger's words from `first` up to `end`.
void plan_clear(launch_plan *plan, int64_t first, int64_t end, const device_traits *traits);

// A GPU puts a batch of positions at a time, so that its table has words of 32 bits.
enum { BATCH_POSITIONS = 1 << 28 };

claim_parameters choose_table(const key_space *keys, int64_t first, int64_t count);
void plan_claim(launch_plan *plan, claim_parameters table, const device_traits *traits);
void plan_gpu_put(launch_plan *plan, const scatter_problem *problem, claim_parameters table);

// One pass over sorted keys. Returns how many totals it leaves for the next, if any.
int64_t plan_gpu_fold(launch_plan *plan, const scatter_problem *problem, int order_width);

// Returns how many totals the launch leaves in place of writing the target, if any. Those are then
// planned for with `merges` set.
int64_t plan_cpu_scatter(launch_plan *plan, const scatter_problem *problem, bool merges);
