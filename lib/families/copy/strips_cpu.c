// Sees a CPU's transpose as one matrix, whose rows are contiguous in the source.
#include "base/integers.h"
#include "families/copy/runs.h"

enum {
    // Shorter rows of the source cost more to find than to move.
    SHORTEST_ROW_LINES = 3,
    // Shorter runs of the target have too many partial cache lines, unless they are aligned.
    SHORTEST_RAGGED_LINES = 16,
    // A thread reads one box while it writes another, so it should have several.
    BOXES_PER_THREAD = 8,
};

// The target's run grows until it is a box's height and in whole cache lines, and then the source's
// until it is a box's width.
static run_pair deal_runs(const copy_problem *problem, int64_t per_line, int64_t most_steps)
{
    run_pair runs = NO_RUNS;
    const run *target = &runs.of[TARGET], *source = &runs.of[SOURCE];
    extend_run(&runs, problem, SOURCE);
    for (bool grew = true;
         grew && (target->count < RUN_LINES * per_line || target->count % per_line);)
        grew = extend_run(&runs, problem, TARGET);
    for (bool grew = true; grew && source->count < most_steps * per_line;)
        grew = extend_run(&runs, problem, SOURCE);
    return runs;
}

// The columns are the source's run. The rows are the target's, and then all other axes.
static void walk_matrix(strip_parameters *p, const copy_problem *problem, run columns)
{
    layout all = problem->all;
    axis_store store = {p->axes, 0};
    axis_set taken = 0;
    for (int i = 0; i < columns.rank; i++)
        taken |= only_axis(problem->order[SOURCE][i]);
    p->columns = walk_run(&store, &all, problem, columns, SOURCE);
    p->rows = EMPTY_WALK;
    for (int axis = 0; axis < all.rank; axis++) {
        if (!has_axis(taken, axis)) extend_walk(&store, &p->rows, all.axis[axis]);
    }
    p->offset[TARGET] = all.offset[TARGET];
    p->offset[SOURCE] = all.offset[SOURCE];
}

bool plan_strips(launch_plan *plan, const copy_problem *problem)
{
    const layout *all = &problem->all;
    const int64_t per_line = LINE_BYTES / problem->width[TARGET], box_rows = RUN_LINES * per_line;
    const int64_t step = box_rows * per_line;
    const int64_t room = size_kernel(problem->program, COPY_STRIPS, problem->traits).volume;
    const int64_t fair = all->count / problem->traits->compute_units / BOXES_PER_THREAD;
    const int64_t most_steps = smaller(room / step, larger(fair / step, SHORTEST_ROW_LINES));

    const run_pair runs = deal_runs(problem, per_line, most_steps);
    const run target = runs.of[TARGET], source = runs.of[SOURCE];
    const int64_t ends = all->offset[TARGET] | stride_bits(all, target.rank, TARGET) | target.count;
    const bool is_ragged = ends & (per_line - 1);
    if (source.count < SHORTEST_ROW_LINES * per_line || all->count / source.count < box_rows ||
        (is_ragged && target.count < SHORTEST_RAGGED_LINES * per_line))
        return false;

    strip_parameters *p = PARAMETERS(strip_parameters, plan);
    walk_matrix(p, problem, source);
    p->is_ragged = is_ragged;
    p->stack_rows = is_ragged ? target.count : box_rows;
    p->boxes_in_stack = make_divisor(divide_up(p->stack_rows, box_rows));

    const int64_t row_lines = divide_up(source.count, per_line);
    p->stacks_in_row = make_divisor(divide_up(row_lines, most_steps));
    p->steps = divide_up(row_lines, p->stacks_in_row.value);
    p->count =
        p->boxes_in_stack.value * p->stacks_in_row.value * divide_up(p->rows.count, p->stack_rows);
    p->streaming = should_stream(problem);
    plan->kernel = COPY_STRIPS;
    p->share = share_jobs(plan, p->count, p->steps * box_rows * LINE_BYTES, problem->traits);
    return true;
}
