#include "families/copy/plan.h"

#include "families/copy/problem.h"
#include "view/array.h"

void plan_copy(launch_plan *plan, const ndcl_array *target, const ndcl_array *source,
               const device_traits *traits)
{
    copy_problem problem;
    problem.program = copy_signature(source->type, target->type);
    problem.moves = problem.program.width;
    problem.width[TARGET] = (int)element_width(target);
    problem.width[SOURCE] = (int)element_width(source);
    problem.traits = traits;
    lay_out_move(&problem.all, target, source);
    order_axes(&problem.all, TARGET, problem.order[TARGET]);
    order_axes(&problem.all, SOURCE, problem.order[SOURCE]);

    const bool wide = needs_wide_indices(&problem.all);
    begin_plan(plan, problem.program, wide, traits);
    if (problem.all.count == 0) return;

    const copy_strategy *strategy =
        traits->shape == SHAPE_GPU ? gpu_copy_strategies : cpu_copy_strategies;
    for (;; strategy++) {
        if (strategy->suits && !strategy->suits(&problem)) continue;
        if (strategy->plan(plan, &problem)) break;
        begin_plan(plan, problem.program, wide, traits);
    }
    plan->strategy = strategy->name;
}
