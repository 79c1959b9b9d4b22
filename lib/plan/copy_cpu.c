// The strategies for a copy on a CPU.
#include "base/integers.h"
#include "plan/copy_problem.h"

// A prefetcher needs a run this long to get going.
enum { LONG_RUN_BYTES = 2048 };

// Whether the target is too large to be worth keeping in the cache.
static bool should_stream(const copy_problem *problem)
{
    return problem->all.count * problem->width[TARGET] > problem->traits->cache_bytes / 2;
}

static bool transposes_short_rows(const copy_problem *problem)
{
    const layout *all = &problem->all;
    return all->rank > 2 && all->axis[0].stride[TARGET] == 1 && all->axis[0].stride[SOURCE] == 1 &&
           problem->order[SOURCE][0] == 0 && problem->order[SOURCE][1] != 1 &&
           row_bytes(problem) < LONG_RUN_BYTES;
}

static bool plan_rows(launch_plan *plan, const copy_problem *problem)
{
    flat_parameters *p = begin_flat(plan, COPY_ROWS, &problem->all);
    p->all = walk_layout(&(axis_store){p->axes, 0}, &problem->all);
    p->streaming = should_stream(problem);
    p->share = share_jobs(plan, p->all.count, problem->width[TARGET], problem->traits);
    return true;
}

static bool plan_tiles(launch_plan *plan, const copy_problem *problem, int first_axis)
{
    tiled_parameters *p = &plan->tiled;
    fill_matrix(p, problem, first_axis);
    p->run = first_axis ? problem->all.axis[0].length : 1;
    p->streaming = should_stream(problem);

    kernel_sizes sizes = size_kernel(problem->program, COPY_TILED, problem->traits);
    const int longest = (int)larger(sizes.side[TARGET], sizes.side[SOURCE]);
    // A tile that is thin one way grows the other way, to spread the cost of setting it up.
    if (p->along[SOURCE].count < sizes.side[TARGET]) sizes.side[TARGET] = longest;
    for (int side = TARGET; side <= SOURCE; side++)
        p->side[side] = sizes.side[side];

    plan->kernel = COPY_TILED;
    p->tiles = number_tiles(p, sizes.side, 1);
    const int64_t tile_bytes = problem->all.count / p->tiles * problem->width[TARGET];
    p->share = share_jobs(plan, p->tiles, tile_bytes, problem->traits);
    return true;
}

static bool plan_tiled(launch_plan *plan, const copy_problem *problem)
{
    return plan_tiles(plan, problem, 0);
}

static bool plan_tiled_runs(launch_plan *plan, const copy_problem *problem)
{
    return plan_tiles(plan, problem, 1);
}

const copy_strategy cpu_copy_strategies[] = {
    {"contiguous", is_one_row, plan_rows},
    {"tiled", transposes, plan_tiled},
    {"tiled runs", transposes_short_rows, plan_tiled_runs},
    {"rows", NULL, plan_rows},
};
