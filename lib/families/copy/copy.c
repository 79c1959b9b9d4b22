#include "families/copy/copy.h"

#include "call/hold.h"
#include "families/copy/plan.h"
#include "families/reverse/plan.h"
#include "families/turn/plan.h"

static ndcl_status copy_disjoint(op_call *call, const operand *target, const operand *source)
{
    if (call->held_as)
        return hold_back(call, (held_work){copy_signature(source->view.type, target->view.type),
                                           .arguments = (operand[]){*target, *source}});
    launch_plan plan;
    plan_copy(&plan, &target->view, &source->view, traits_of(call->stream));
    return add_step(call, &plan, (buffer_list){{target->memory, source->memory}});
}

bool plan_in_place(launch_plan *plan, const ndcl_array *target, const ndcl_array *source,
                   const device_traits *traits)
{
    if (!is_mirror_image(target, source)) return plan_turn(plan, target, source, traits);
    plan_reverse(plan, target, source, traits);
    return true;
}

ndcl_status copy_operand(op_call *call, const operand *target, const operand *source)
{
    if (call->held_as || !operands_overlap(target, source))
        return copy_disjoint(call, target, source);

    launch_plan plan;
    if (target->memory == source->memory && cast_is_move(source->view.type, target->view.type) &&
        plan_in_place(&plan, &target->view, &source->view, traits_of(call->stream)))
        return add_step(call, &plan, (buffer_list){{target->memory}});

    operand temporary = *source;
    TRY(set_aside_distinct(call, &temporary, target->view.type));
    return copy_disjoint(call, target, &temporary);
}

ndcl_status set_aside(op_call *call, operand *array, int type)
{
    const operand original = *array;
    TRY(take_temporary(call, type, ndcl_shape_of(original.view), array));
    return copy_disjoint(call, array, &original);
}

operand without_repeats(operand array)
{
    ndcl_array *view = &array.view;
    for (int axis = 0; axis < view->rank; axis++) {
        if (view->strides[axis] == 0 && view->shape[axis] > 1) view->shape[axis] = 1;
    }
    return array;
}

ndcl_status set_aside_distinct(op_call *call, operand *array, int type)
{
    const ndcl_shape shape = ndcl_shape_of(array->view);
    *array = without_repeats(*array);
    TRY(set_aside(call, array, type));
    array->view = ndcl_broadcast(array->view, shape);
    return NDCL_OK;
}

ndcl_status convert_operand(op_call *call, operand *array, int type)
{
    return array->view.type == type ? NDCL_OK : set_aside(call, array, type);
}

static ndcl_status copy(op_call *call, const ndcl_array *destination, const ndcl_array *view)
{
    operand source, target;
    TRY(take_input(call, "source", view, &source));
    TRY(take_assigned(call, destination, &source.view, true, &target));
    return copy_operand(call, &target, &source);
}

ndcl_status ndcl_copy(ndcl_stream *stream, ndcl_array destination, ndcl_array source)
{
    op_call call;
    return RUN_OR_HOLD(&call, stream, copy(&call, &destination, &source));
}
