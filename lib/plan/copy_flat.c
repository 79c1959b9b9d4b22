// The copies that visit all elements in one order.
#include "base/integers.h"
#include "plan/copy_problem.h"

// Rows shorter than this are visited so that their neighbours in both arrays follow soon.
enum { INTERLEAVE_BYTES = 4096 };

static flat_parameters *begin_flat(launch_plan *plan, int kernel, const layout *all)
{
    plan->kernel = kernel;
    plan->flat.offset[TARGET] = all->offset[TARGET];
    plan->flat.offset[SOURCE] = all->offset[SOURCE];
    return &plan->flat;
}

// A row that starts off a vector's boundary may touch one vector more.
static int64_t vectors_per_row(const layout *all, int pack)
{
    int64_t strides = 0;
    for (int axis = 1; axis < all->rank; axis++)
        strides |= all->axis[axis].stride[TARGET];
    const int64_t skew = strides % pack ? pack - 1 : all->offset[TARGET] % pack;
    return divide_up(skew + all->axis[0].length, pack);
}

bool plan_rows(launch_plan *plan, const copy_problem *problem)
{
    const layout *all = &problem->all;
    const layout_axis row = all->axis[0];
    if (!problem->moves || row.stride[TARGET] != 1) return false;

    flat_parameters *p = begin_flat(plan, COPY_ROWS, all);
    p->row_length = row.length;
    p->row_step = row.stride[SOURCE];

    axis_store store = {p->axes, 0};
    const int pack = size_kernel(problem->program, COPY_ROWS, problem->traits).pack;
    p->all = EMPTY_WALK;
    extend_walk(&store, &p->all, (layout_axis){vectors_per_row(all, pack), {0}});

    if (problem->order[SOURCE][0] == 0 && row.length * problem->width[TARGET] < INTERLEAVE_BYTES) {
        const axis_deal deal = deal_axes(problem, 1);
        for (int i = 0; i < deal.count; i++)
            extend_walk(&store, &p->all, all->axis[deal.axis[i]]);
    } else {
        for (int axis = 1; axis < all->rank; axis++)
            extend_walk(&store, &p->all, all->axis[axis]);
    }
    plan->groups = divide_up(p->all.count, problem->traits->group_size);
    return true;
}

bool plan_general(launch_plan *plan, const copy_problem *problem)
{
    flat_parameters *p = begin_flat(plan, COPY_GENERAL, &problem->all);
    p->all = walk_layout(&(axis_store){p->axes, 0}, &problem->all);

    const int64_t depth = size_kernel(problem->program, COPY_GENERAL, problem->traits).depth;
    plan->groups = divide_up(p->all.count, depth * problem->traits->group_size);
    return true;
}

bool plan_cpu_rows(launch_plan *plan, const copy_problem *problem)
{
    flat_parameters *p = begin_flat(plan, COPY_ROWS, &problem->all);
    p->all = walk_layout(&(axis_store){p->axes, 0}, &problem->all);
    p->streaming = should_stream(problem);
    p->share = share_jobs(plan, p->all.count, problem->width[TARGET], problem->traits);
    return true;
}
