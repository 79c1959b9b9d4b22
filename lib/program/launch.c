#include "program/launch.h"

#include "base/integers.h"

#include <string.h>

enum {
    // Less than this is not worth waking another thread for.
    MIN_SHARE_BYTES = 1 << 16,
};

void begin_plan(launch_plan *plan, signature program, bool wide, const device_traits *traits)
{
    memset(plan, 0, sizeof *plan);
    plan->strategy = "empty";
    plan->program = program;
    plan->program.wide = traits->shape == SHAPE_GPU && (wide || traits->always_wide);
}

flat_parameters *begin_flat(launch_plan *plan, int kernel, const layout *all)
{
    flat_parameters *p = PARAMETERS(flat_parameters, plan);
    plan->kernel = kernel;
    p->offset[TARGET] = all->offset[TARGET];
    p->offset[SOURCE] = all->offset[SOURCE];
    return p;
}

int64_t share_jobs(launch_plan *plan, int64_t jobs, int64_t job_bytes, const device_traits *traits)
{
    return share_among(plan, jobs, job_bytes, (int64_t)traits->compute_units * USUAL_THREAD_ITEMS);
}

int64_t share_among(launch_plan *plan, int64_t jobs, int64_t job_bytes, int64_t most_items)
{
    const int64_t items = smaller(most_items, SMALL_GRID);
    const int64_t least = divide_up(MIN_SHARE_BYTES, larger(job_bytes, 1));
    const int64_t share = round_up(divide_up(jobs, items), least);
    plan->groups = divide_up(jobs, share);
    return share;
}
