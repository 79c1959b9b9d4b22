#include "families/map_reduce/map_reduce.h"

#include "base/sized.h"
#include "call/hold.h"
#include "families/map/map.h"
#include "families/map_reduce/plan.h"

// The kernel writes a temporary array if the result is f16, or overlaps an input.
static ndcl_status take_total(op_call *call, argument_list *list, const reduction_job *job)
{
    operand *total = &list->of[0];
    const ndcl_array given = total->view;
    const result_spec result = {parameter_type(list->program, 0), reduced_shape(job), false};
    TRY(take_output(call, list->kernel->declared.parameters[0].label, &given, &result, total));

    const int written = launched_type(list->program, 0);
    bool is_deferred = written != result.type;
    for (int n = 1; n < list->kernel->declared.argument_count; n++)
        is_deferred |= list->of[n].memory && operands_overlap(total, &list->of[n]);
    if (!is_deferred) return NDCL_OK;
    list->deferred[0] = *total;
    return take_temporary(call, written, result.shape, total);
}

ndcl_status launch_computed(op_call *call, argument_list *list, const reduction_job *job,
                            bool finds_last)
{
    if (call->held_as)
        return hold_back(call,
                         (held_work){list->program, list->of, &list->shape,
                                     .reduction = &(held_reduction){job->axes, job->keeps_axes,
                                                                    .finds_last = finds_last}});
    map_reduce_request request;
    describe_map(&request.operands, list);
    align_strides(job, &list->of[0].view, request.operands.operands[0].strides);
    request.axes = job->axes;
    request.finds_last = finds_last;
    request.arguments = job->arguments;

    map_reduce_plan plan;
    buffer_list buffers = list_buffers(list);
    int64_t portion = 0, pass = 0;
    do {
        plan_map_reduce(&plan, &request, portion, pass, traits_of(call->stream));
        start_operands_at(list, plan.offset);
        plan.launches.first.arguments = plan.launches.merge.arguments = list->block;
        TRY(launch_pass(call, &plan.launches, &buffers, list->kernel->buffers));
        pass = plan.launches.next_pass;
    } while (pass || ++portion < plan.portions);
    return NDCL_OK;
}

ndcl_status reduce_computed(op_call *call, argument_list *list, ndcl_axes axes, bool keeps_axes,
                            bool finds_last)
{
    TRY(bind_arguments(call, list));
    reduction_job job = {.source.view = row_major(NDCL_KIND_DEVICE, NDCL_BOOL, list->shape),
                         .keeps_axes = keeps_axes};
    TRY(ndcl_check(job.source.view));
    TRY(resolve_axes(axes, &job.source.view, &job.axes));
    TRY(take_total(call, list, &job));
    TRY(launch_computed(call, list, &job, finds_last));
    return deliver_outputs(call, list);
}

static ndcl_status call_reduction(op_call *call, const ndcl_kernel *kernel, int count,
                                  const ndcl_array *arguments, ndcl_axes axes,
                                  const ndcl_reduce_options *given)
{
    ndcl_reduce_options options;
    argument_list list;
    TRY(take_arguments(call, &list, kernel, &map_reduce_family, count, arguments));
    TRY(read_sized("options", &options, sizeof options, given));
    if (options.type || options.ddof != 0)
        return FAIL(NDCL_ERROR_ARGUMENT, "options.%s is only for the built-in reductions",
                    options.type ? "type" : "ddof");
    return reduce_computed(call, &list, axes, options.keep_axes, false);
}

ndcl_status ndcl_call_reduction(ndcl_stream *stream, const ndcl_kernel *kernel, int count,
                                const ndcl_array *arguments, ndcl_axes axes,
                                const ndcl_reduce_options *options)
{
    op_call call;
    return RUN_CALL(&call, stream, call_reduction(&call, kernel, count, arguments, axes, options));
}

ndcl_status ndcl_define_reduction(const ndcl_kernel **kernel, const char *declaration,
                                  const char *body, const char *combine, const char *identity,
                                  const ndcl_kernel_options *options)
{
    const kernel_texts texts = {.family = &map_reduce_family,
                                .part[PART_DECLARATION] = declaration,
                                .part[PART_BODY] = body,
                                .part[PART_COMBINE] = combine,
                                .part[PART_IDENTITY] = identity};
    return blame(__func__, define_users_kernel(kernel, texts, options));
}
