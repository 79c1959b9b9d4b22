// The patches of a map on a CPU.
#include "base/integers.h"
#include "families/map/problem.h"

// Elements down a transposed operand's run. A patch's rows take the rest of its volume.
enum { CROSS_RUN = 16 };

static void cut_patches(launch_plan *plan, map_problem *problem)
{
    const kernel_sizes sizes = size_kernel(plan->program, MAP_ROWS, problem->traits);
    const int down = problem->cross ? problem->cross : 1;
    const int64_t length = problem->axis[0].length, rows = problem->axis[down].length;

    const int64_t longest =
        problem->cross ? larger(sizes.volume / smaller(rows, CROSS_RUN), 1) : sizes.pack;
    const int64_t across = smaller(length, longest);
    const int64_t volume = problem->cross || across < sizes.pack ? sizes.volume : sizes.pack;
    plan->strategy = problem->cross ? "tiles" : "rows";
    cut_side(plan, problem, ACROSS, 0, across);
    cut_side(plan, problem, DOWN, down, volume / across);
}

void plan_cpu_map(map_plan *plan, map_problem *problem)
{
    launch_plan *launch = &plan->launch;
    cut_patches(launch, problem);
    const int64_t jobs = write_axes(launch, problem);
    const int64_t bytes = problem->elements * measure_map(launch->program).total;
    PARAMETERS(map_parameters, launch)->head.share =
        share_jobs(launch, jobs, bytes / jobs, problem->traits);
    if (bytes <= problem->traits->cache_bytes) return;

    PARAMETERS(map_parameters, launch)->head.streamed = problem->request->unread;
    // Past the cache, a copy's transposes are so much faster than patches that two passes win.
    for (int n = 0; n < problem->count; n++) {
        const parameter *declared = &problem->parameters[n];
        if (is_plain(declared) && !is_written(declared))
            plan->better_copied |= problem->crossing & 1U << n;
    }
}
