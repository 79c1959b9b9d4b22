#include "families/map/map.h"

#include "call/hold.h"
#include "declared/family.h"
#include "families/copy/copy.h"
#include "families/map/promoted.h"

static bool is_unread(const argument_list *list, int output)
{
    const kernel_declaration *all = &list->kernel->declared;
    if (all->parameters[output].role != ROLE_OUT) return false;
    for (int n = 0; n < all->argument_count; n++) {
        if (n != output && list->of[n].memory == list->of[output].memory) return false;
    }
    return true;
}

static bool is_walked(const argument_list *list, int n)
{
    const parameter *declared = &list->kernel->declared.parameters[n];
    return declared->role == ROLE_INDEX || (declared->is_mapped && list->of[n].memory);
}

void describe_map(map_request *request, const argument_list *list)
{
    const kernel_declaration *all = &list->kernel->declared;
    request->program = list->program;
    request->shape = list->shape;
    request->reach = whole_reach(list);
    request->unread = 0;
    for (int n = 0; n < all->count; n++) {
        if (!all->parameters[n].is_mapped) continue;
        const bool has_offset = n < all->argument_count && list->of[n].memory;
        request->operands[n].offset = has_offset ? list->of[n].view.offset : 0;
        broadcast_strides(list, n, request->operands[n].strides);
        if (is_unread(list, n)) request->unread |= 1U << n;
    }
}

// Replaces an input with a copy whose axes lie in the order of `model`'s strides.
static ndcl_status copy_in_order(op_call *call, const map_request *request, int n,
                                 const int64_t *model, operand *input)
{
    operand from = *input, to;
    from.view.rank = (int32_t)request->shape.rank;
    for (int axis = 0; axis < from.view.rank; axis++) {
        from.view.strides[axis] = request->operands[n].strides[axis];
        from.view.shape[axis] = from.view.strides[axis] ? request->shape.length[axis] : 1;
    }
    const saved_message earlier = save_message();
    if (take_temporary_like(call, from.view.type, ndcl_shape_of(from.view), model, &to)) {
        restore_message(&earlier); // Without room for it, the map is only slower.
        return NDCL_OK;
    }
    *input = to;
    return copy_operand(call, &to, &from);
}

static ndcl_status plan_first_portion(op_call *call, argument_list *list, map_request *request,
                                      map_plan *plan)
{
    describe_map(request, list);
    plan_map(plan, request, 0, traits_of(call->stream));
    if (!plan->better_copied) return NDCL_OK;

    const int64_t *model = request->operands[plan->leader].strides;
    for (int n = 0; n < list->kernel->declared.argument_count; n++) {
        if (plan->better_copied >> n & 1) TRY(copy_in_order(call, request, n, model, &list->of[n]));
    }
    describe_map(request, list);
    plan_map(plan, request, 0, traits_of(call->stream));
    return NDCL_OK;
}

void start_operands_at(argument_list *list, const int64_t *offset)
{
    for (int n = 0; n < list->kernel->declared.count; n++) {
        if (is_walked(list, n)) list->block[list->kernel->places[n].word] = (uint64_t)offset[n];
    }
}

static ndcl_status run_bound(op_call *call, argument_list *list)
{
    map_request request;
    map_plan plan;
    if (call->held_as)
        return hold_back(call, (held_work){list->program, list->of, .shape = &list->shape});
    TRY(plan_first_portion(call, list, &request, &plan));
    for (int64_t portion = 0; portion < plan.portions; portion++) {
        if (portion) plan_map(&plan, &request, portion, traits_of(call->stream));
        start_operands_at(list, plan.offset);
        plan.launch.arguments = list->block;
        TRY(add_step(call, &plan.launch, list_buffers(list)));
    }
    return deliver_outputs(call, list);
}

ndcl_status run_map(op_call *call, argument_list *list)
{
    TRY(bind_arguments(call, list));
    return run_bound(call, list);
}

ndcl_status run_chosen_map(op_call *call, argument_list *list)
{
    TRY(bind_to_program(call, list));
    describe_promoted(list);
    return run_bound(call, list);
}

static ndcl_status call_map(op_call *call, const ndcl_kernel *kernel, int count,
                            const ndcl_array *arguments)
{
    argument_list list;
    TRY(take_arguments(call, &list, kernel, &map_family, count, arguments));
    return run_map(call, &list);
}

ndcl_status ndcl_call(ndcl_stream *stream, const ndcl_kernel *kernel, int count,
                      const ndcl_array *arguments)
{
    op_call call;
    return RUN_CALL(&call, stream, call_map(&call, kernel, count, arguments));
}

ndcl_status ndcl_define_map(const ndcl_kernel **kernel, const char *declaration, const char *body,
                            const ndcl_kernel_options *options)
{
    const kernel_texts texts = {
        &map_family, {[PART_DECLARATION] = declaration, [PART_BODY] = body}, NULL};
    return blame(__func__, define_users_kernel(kernel, texts, options));
}
