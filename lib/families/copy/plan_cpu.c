// The strategies for a copy on a CPU.
#include "base/integers.h"
#include "families/copy/problem.h"

// A prefetcher needs a run this long to get going.
enum { LONG_RUN_BYTES = 8192 };

static bool only_transposes(const copy_problem *problem)
{
    return problem->moves && transposes(problem);
}

static bool has_short_runs(const copy_problem *problem)
{
    return transposes(problem) || row_bytes(problem) < LONG_RUN_BYTES;
}

static bool plan_rows(launch_plan *plan, const copy_problem *problem)
{
    flat_parameters *p = begin_flat(plan, COPY_ROWS, &problem->all);
    p->all = walk_layout(&(axis_store){p->axes, 0}, &problem->all);
    p->streaming = should_stream(problem);
    p->share = share_jobs(plan, p->all.count, problem->width[TARGET], problem->traits);
    return true;
}

const copy_strategy cpu_copy_strategies[] = {
    {"contiguous", is_one_row, plan_rows},
    {"strips", only_transposes, plan_strips},
    {"staged", has_short_runs, plan_staged},
    {"rows", NULL, plan_rows},
};

const int cpu_copy_strategy_count = COUNT_OF(cpu_copy_strategies);
