// The blocks of a map on a CPU.
#include "base/integers.h"
#include "plan/map_problem.h"

// Elements down a transposed operand's run. A block's rows take the rest of its volume.
enum { CROSS_RUN = 16 };

void plan_cpu_map(launch_plan *plan, map_problem *problem)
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

    const int64_t bytes = problem->elements * measure_map(plan->program).total;
    if (bytes > problem->traits->cache_bytes) plan->map.head.streamed = problem->request->unread;
}
