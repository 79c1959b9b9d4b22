#include "support/arrays/grouping.h"

#include "support/dice.h"
#include "support/harness.h"

grouping roll_grouping(ndcl_shape shape)
{
    grouping groups = {roll_axes(shape.rank), .size = 1};
    groups.keeps_axes = one_in(3);
    for (int axis = 0; axis < shape.rank; axis++) {
        const bool reduced = lists_axis(groups.axes, axis, shape.rank);
        if (reduced) groups.size *= shape.length[axis];
        if (!reduced) groups.reduced_last.axis[groups.reduced_last.count++] = axis;
        if (!reduced || groups.keeps_axes)
            groups.result.length[groups.result.rank++] = reduced ? 1 : shape.length[axis];
    }
    for (int axis = 0; axis < shape.rank; axis++)
        if (lists_axis(groups.axes, axis, shape.rank))
            groups.reduced_last.axis[groups.reduced_last.count++] = axis;
    tell(groups.keeps_axes ? " keeping axes " : " over axes ");
    tell_axes(groups.axes);
    return groups;
}

number *gather_groups(const guarded_memory *memory, const modelled_view *view,
                      const grouping *groups)
{
    modelled_view grouped = model_again(view);
    take_step(&grouped, (view_step){STEP_PERMUTE, .axes = groups->reduced_last});
    number *elements = allocate_items(grouped.count, sizeof *elements);
    for (int64_t i = 0; i < grouped.count; i++)
        elements[i] = load_number(memory->type, memory->expected, grouped.place[i]);
    free_model(&grouped);
    return elements;
}
