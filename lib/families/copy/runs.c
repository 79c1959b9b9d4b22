#include "families/copy/runs.h"

#include "base/integers.h"

bool extend_run(run_pair *runs, const copy_problem *problem, int side)
{
    run *along = &runs->of[side];
    if (along->rank == problem->all.rank) return false;
    const int axis = problem->order[side][along->rank];
    const layout_axis *next = &problem->all.axis[axis];
    if (has_axis(runs->taken, axis) || magnitude(next->stride[side]) != along->count) return false;
    *along = (run){along->rank + 1, along->count * next->length};
    runs->taken |= only_axis(axis);
    return true;
}

walk walk_run(axis_store *store, layout *all, const copy_problem *problem, run along, int side)
{
    walk steps = EMPTY_WALK;
    for (int i = 0; i < along.rank; i++) {
        layout_axis *axis = &all->axis[problem->order[side][i]];
        if (axis->stride[side] < 0) flip_layout_axis(axis, all->offset);
        extend_walk(store, &steps, *axis);
    }
    return steps;
}
