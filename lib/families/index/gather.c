#include "families/index/gather.h"

#include "families/copy/copy.h"
#include "families/index/keys.h"
#include "transfer/host_input.h"

static ndcl_status launch_take(op_call *call, const selection *chosen, const operand *target)
{
    lookup_problem problem;
    ndcl_array frame = chosen->frame;
    const buffer *indices = chosen->indices[0].memory, *report = NULL;
    key_list keys;
    if (chosen->count == 1) {
        TRY(describe_lookup(call, chosen, 0, &problem, &report));
    } else {
        TRY(make_keys(call, chosen, NULL, &keys));
        problem = (lookup_problem){.indices = &keys.array.view,
                                   .stride = keys.space.step,
                                   .range.length = keys.space.span,
                                   .strays = STRAYS_WERE_REPORTED};
        frame.offset = keys.space.origin;
        indices = keys.array.memory;
    }
    problem.target = &target->view;
    problem.frame = &frame;

    take_plan plan;
    plan_take(&plan, &problem, traits_of(call->stream));
    const buffer_list buffers = {{target->memory, chosen->array.memory, indices, report}};
    if (plan.rest.groups) TRY(add_step(call, &plan.rest, buffers));
    return add_step(call, &plan.main, buffers);
}

static bool can_write_directly(const selection *chosen, const operand *target)
{
    // Several arrays of indices have become keys before anything is written.
    if (chosen->count == 1 && operands_overlap(target, &chosen->indices[0])) return false;
    return cast_is_move(chosen->frame.type, target->view.type) &&
           !operands_overlap(target, &chosen->array);
}

static ndcl_status gather_selection(op_call *call, const selection *chosen, const operand *target)
{
    if (can_write_directly(chosen, target)) return launch_take(call, chosen, target);
    operand taken;
    TRY(take_temporary(call, chosen->frame.type, ndcl_shape_of(chosen->frame), &taken));
    TRY(launch_take(call, chosen, &taken));
    return copy_operand(call, target, &taken);
}

ndcl_status gather_operand(op_call *call, const operand *target, const operand *source,
                           const operand *indices, int axis)
{
    selection chosen = {"",         NDCL_INDEX_CLIP, *source,
                        .count = 1, .axis = {axis},  .indices = {*indices}};
    TRY(frame_selection(&chosen, false));
    return gather_selection(call, &chosen, target);
}

static ndcl_status gather(op_call *call, const ndcl_array *destination, const ndcl_array *view,
                          index_arguments given)
{
    operand source, target;
    selection chosen;
    TRY(take_any_input(call, "source", view, &source));
    TRY(take_selection(call, &given, &source, &chosen));
    const result_spec result = {.type = view->type, .shape = ndcl_shape_of(chosen.frame)};
    TRY(take_output(call, "destination", destination, &result, &target));

    if (view->kind == NDCL_KIND_HOST) {
        TRY(bring_to_device(call, &source));
        TRY(take_selection(call, &given, &source, &chosen));
    }
    TRY(bring_selection_to_device(call, &chosen));
    return gather_selection(call, &chosen, &target);
}

ndcl_status ndcl_take(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                      ndcl_array indices, int axis, const ndcl_index_options *options)
{
    op_call call;
    const index_arguments given = {__func__, 1, &indices, NDCL_AXES(axis), false, options};
    return RUN_CALL(&call, stream, gather(&call, &destination, &source, given));
}

ndcl_status ndcl_take_along_axis(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                                 ndcl_array indices, int axis, const ndcl_index_options *options)
{
    op_call call;
    const index_arguments given = {__func__, 1, &indices, NDCL_AXES(axis), true, options};
    return RUN_CALL(&call, stream, gather(&call, &destination, &source, given));
}

ndcl_status ndcl_gather(ndcl_stream *stream, ndcl_array destination, ndcl_array source, int count,
                        const ndcl_array *indices, ndcl_axes axes,
                        const ndcl_index_options *options)
{
    op_call call;
    const index_arguments given = {__func__, count, indices, axes, false, options};
    return RUN_CALL(&call, stream, gather(&call, &destination, &source, given));
}
