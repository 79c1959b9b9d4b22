// Making marks, and the operations that list them.
#include "families/copy/copy.h"
#include "families/mask/mask.h"
#include "families/mask/plan.h"
#include "transfer/host_input.h"
#include "transfer/transfer.h"

#include <ndcl_index.h>

ndcl_status mark_nonzero(op_call *call, operand source, mark_set *marks)
{
    TRY(bring_to_device(call, &source));
    if (!is_one_run(&source.view)) TRY(set_aside(call, &source, source.view.type));
    marks->source = source.view;
    TRY(take_scratch(call, bytes_of_words(element_count(&source.view)), &marks->words));
    TRY(take_scratch(call, bytes_of_starts(element_count(&source.view)), &marks->starts));

    plan_pair plan;
    plan_marks(&plan, &source.view, traits_of(call->stream));
    const buffer_list buffers = {{marks->words, marks->starts, source.memory}};
    TRY(add_step(call, &plan.first, buffers));
    return add_step(call, &plan.second, buffers);
}

ndcl_status count_marks(op_call *call, const mark_set *marks, int64_t *count)
{
    const ndcl_array host = ndcl_host(count, NDCL_I64, (ndcl_shape){0});
    operand total = {row_major(NDCL_KIND_DEVICE, NDCL_I64, (ndcl_shape){0}), marks->starts};
    total.view.offset = bytes_of_starts(element_count(&marks->source)) / (int64_t)sizeof *count - 1;
    return download_operand(call, &host, &total);
}

ndcl_status list_marks(op_call *call, const operand *result, const mark_set *marks)
{
    launch_plan plan;
    plan_list(&plan, &result->view, &marks->source, traits_of(call->stream));
    return add_step(call, &plan,
                    (buffer_list){{marks->words, marks->starts, NULL, result->memory}});
}

static ndcl_status find_nonzero(op_call *call, ndcl_array *result, const ndcl_array *view,
                                bool row_for_each_axis)
{
    operand source, indices;
    mark_set marks;
    int64_t count;
    TRY(check_pointer("result", result));
    TRY(take_any_input(call, "source", view, &source));
    if (row_for_each_axis && view->rank == 0)
        return FAIL(NDCL_ERROR_SHAPE, "source has no axis to give indices along");
    TRY(mark_nonzero(call, source, &marks));
    TRY(count_marks(call, &marks, &count));

    const ndcl_shape shape =
        row_for_each_axis ? NDCL_SHAPE(view->rank, count) : NDCL_SHAPE(count, view->rank);
    TRY(take_temporary(call, NDCL_I64, shape, &indices));
    TRY(hand_over(call, &indices, result));
    if (row_for_each_axis) indices.view = ndcl_transpose(indices.view);
    return list_marks(call, &indices, &marks);
}

ndcl_status ndcl_nonzero(ndcl_stream *stream, ndcl_array *result, ndcl_array source)
{
    op_call call;
    return RUN_CALL(&call, stream, find_nonzero(&call, result, &source, true));
}

ndcl_status ndcl_argwhere(ndcl_stream *stream, ndcl_array *result, ndcl_array source)
{
    op_call call;
    return RUN_CALL(&call, stream, find_nonzero(&call, result, &source, false));
}
