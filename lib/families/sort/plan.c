#include "families/sort/plan.h"

#include "base/integers.h"
#include "view/array.h"

#include <string.h>

bool sorts_whole_lines(const ndcl_array *keys, int axis, bool with_indices,
                       const device_traits *traits)
{
    const signature program = sort_signature((int)element_width(keys), with_indices);
    return keys->shape[axis] <= (traits->shape == SHAPE_GPU
                                     ? longest_whole_line_on_gpu(program, traits)
                                     : longest_whole_line_on_cpu(program));
}

static bool is_wide(const ndcl_array *const views[COLUMNS])
{
    layout all;
    gather_axes(&all, views, every_axis(views[SOURCE]->rank));
    return needs_wide_indices(&all);
}

void plan_sort(sort_plan *plan, const sort_problem *problem, const device_traits *traits)
{
    const ndcl_array *const *views = problem->views;
    const ndcl_array *source = views[SOURCE], *indices = views[INDICES];
    const int axis = problem->request.axis, width = (int)element_width(source);
    *plan = (sort_plan){.passes = 1, .launch_count = 1};
    begin_plan(&plan->common, sort_signature(width, indices), is_wide(views), traits);
    const int64_t count = element_count(source);
    if (count == 0) return;

    layout lines;
    gather_axes(&lines, views, ~only_axis(axis));
    canonicalise(&lines, SOURCE);

    sort_parameters *p = PARAMETERS(sort_parameters, &plan->common);
    p->order = describe_order(source->type, problem->request.direction);
    p->length = source->shape[axis];
    p->keeps_keys = problem->keeps_keys;
    p->index_width = indices ? (int32_t)element_width(indices) : 0;
    memcpy(p->offset, lines.offset, sizeof p->offset);
    for (int column = 0; column < COLUMNS; column++)
        p->stride[column] = views[column] && p->length > 1 ? views[column]->strides[axis] : 0;

    if (!sorts_whole_lines(source, axis, indices, traits)) {
        p->splitting.in_place = problem->in_place;
        p->splitting.spare_index_width = describe_type(sort_index_type(p->length))->width;
        plan->spare_bytes = count * width;
        plan->spare_index_bytes = indices ? count * p->splitting.spare_index_width : 0;
    }
    const int bits = problem->request.bits ? problem->request.bits : 8 * width;
    if (traits->shape == SHAPE_GPU)
        plan_gpu_sort(plan, &lines, (int)smaller(bits, 8 * (int64_t)width), traits);
    else
        plan_cpu_sort(plan, &lines, traits);
    p->lines = walk_layout(&(axis_store){p->axes, 0}, &lines);
}

const launch_plan *select_launch(sort_plan *plan, int pass, int launch)
{
    const sort_launch *selected = &plan->launches[launch];
    sort_parameters *p = PARAMETERS(sort_parameters, &plan->common);
    plan->common.kernel = selected->kernel;
    plan->common.groups = selected->groups;
    p->splitting.pass = pass;
    p->jobs = selected->jobs;
    p->share = selected->share;
    return &plan->common;
}

void plan_following(launch_plan *plan, int key_width, int axis,
                    const ndcl_array *const views[COLUMNS], const device_traits *traits)
{
    begin_plan(plan, sort_signature(key_width, true), is_wide(views), traits);
    plan->kernel = SORT_FOLLOW;
    if (element_count(views[SOURCE]) == 0) return;

    layout all;
    ndcl_array line_starts = *views[SOURCE];
    line_starts.strides[axis] = 0;
    gather_axes(&all, (const ndcl_array *[COLUMNS]){views[TARGET], &line_starts, views[INDICES]},
                every_axis(line_starts.rank));
    canonicalise(&all, TARGET);

    follow_parameters *p = PARAMETERS(follow_parameters, plan);
    memcpy(p->offset, all.offset, sizeof p->offset);
    p->source_stride = views[SOURCE]->strides[axis];
    p->value_width = (int32_t)element_width(views[SOURCE]);
    p->index_width = (int32_t)element_width(views[INDICES]);
    p->all = walk_layout(&(axis_store){p->axes, 0}, &all);

    const kernel_sizes sizes = size_kernel(plan->program, SORT_FOLLOW, traits);
    plan->strategy = "following";
    if (traits->shape == SHAPE_GPU)
        plan->groups = divide_up(all.count, (int64_t)sizes.group * sizes.depth);
    else
        p->share = share_jobs(plan, all.count, p->value_width, traits);
}
