#include "ops/map.h"

#include "plan/map.h"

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

static void describe_map(map_request *request, const argument_list *list)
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

ndcl_status run_map(op_call *call, argument_list *list)
{
    TRY(bind_arguments(call, list));
    map_request request;
    describe_map(&request, list);

    map_plan plan;
    int64_t round = 0;
    do {
        plan_map(&plan, &request, round, traits_of(call->stream));
        for (int n = 0; n < list->kernel->declared.count; n++) {
            if (is_walked(list, n))
                list->block[list->kernel->places[n].word] = (uint64_t)plan.offset[n];
        }
        plan.launch.arguments = list->block;
        TRY(enqueue_plan(call->stream, &plan.launch, list_buffers(list)));
    } while (++round < plan.rounds);
    return deliver_outputs(call, list);
}

ndcl_status ndcl_call(ndcl_stream *stream, const ndcl_kernel *kernel, int count,
                      const ndcl_array *arguments)
{
    op_call call;
    argument_list list;
    ndcl_status status = begin_call(&call, stream);
    if (!status) status = check_pointer("kernel", kernel);
    if (status) return end_call(&call, __func__, status);

    status = take_arguments(&call, &list, kernel, FAMILY_MAP, count, arguments);
    if (!status) status = run_map(&call, &list);
    return end_call(&call, kernel->declared.name.text, status);
}
