#include "families/select/steps.h"

#include "base/integers.h"
#include "families/copy/copy.h"
#include "families/sort/sort.h"

ndcl_status take_result(op_call *call, const char *name, const ndcl_array *destination,
                        const result_spec *result, const operand *source, select_output *out)
{
    TRY(take_output(call, name, destination, result, &out->target));
    out->written = out->target;
    if (out->target.view.type == result->type && !operands_overlap(&out->target, source))
        return NDCL_OK;
    return take_temporary(call, result->type, result->shape, &out->written);
}

ndcl_status deliver_result(op_call *call, const select_output *out)
{
    if (out->written.memory == out->target.memory) return NDCL_OK;
    return copy_operand(call, &out->target, &out->written);
}

ndcl_status take_lines(op_call *call, int type, ndcl_shape shape, axis_set axes,
                       const ndcl_array *model, operand *lines)
{
    int64_t strides[NDCL_MAX_RANK], widest = 0;
    for (int axis = 0; axis < shape.rank; axis++) {
        strides[axis] = shape.length[axis] > 1 ? magnitude(model->strides[axis]) : 0;
        widest = larger(widest, strides[axis]);
    }
    for (int axis = 0; axis < shape.rank; axis++)
        strides[axis] += has_axis(axes, axis) ? 0 : widest + 1;
    return take_temporary_like(call, type, shape, strides, lines);
}

ndcl_status pack_lines(op_call *call, operand *array, axis_set axes)
{
    const operand original = *array;
    TRY(take_lines(call, original.view.type, ndcl_shape_of(original.view), axes, &original.view,
                   array));
    return copy_operand(call, array, &original);
}

ndcl_status load_ahead(op_call *call, signature id)
{
    launch_plan plan;
    begin_plan(&plan, id, false, traits_of(call->stream));
    return add_step(call, &plan, (buffer_list){{NULL}});
}

ndcl_status load_sort(op_call *call, int type, bool with_indices)
{
    operand keys, indices;
    TRY(take_temporary(call, type, NDCL_SHAPE(0), &keys));
    TRY(take_temporary(call, NDCL_I64, NDCL_SHAPE(0), &indices));
    return sort_operand(call, (sort_request){0}, &keys, &keys, with_indices ? &indices : NULL);
}

ndcl_status take_selection_scratch(op_call *call, const select_plan *plan, buffer_list *buffers)
{
    const int64_t bytes[] = {[RECORDS_BUFFER] = plan->record_bytes,
                             [CHUNKS_BUFFER] = plan->chunk_bytes,
                             [CANDIDATES_BUFFER] = plan->candidate_bytes};
    for (int place = RECORDS_BUFFER; place < COUNT_OF(bytes); place++) {
        buffer *scratch = NULL;
        if (bytes[place]) TRY(take_scratch(call, bytes[place], &scratch));
        buffers->at[place] = scratch;
    }
    return NDCL_OK;
}

static ndcl_status add_preparation(op_call *call, launch_plan plan, buffer_list buffers)
{
    PARAMETERS(select_parameters, &plan)->is_preparing = true;
    return add_step(call, &plan, buffers);
}

ndcl_status add_selection(op_call *call, const select_plan *plan, buffer_list buffers)
{
    if (!plan->passes) return add_step(call, &plan->launch, buffers);

    TRY(add_preparation(call, plan->merge, buffers));
    for (int pass = 0; pass < plan->passes; pass++) {
        TRY(add_step(call, &plan->launch, buffers));
        TRY(add_step(call, &plan->merge, buffers));
    }
    if (plan->launch.program.operation != TOP_K) return NDCL_OK;

    launch_plan collect = plan->launch;
    collect.kernel = SELECT_COLLECT;
    TRY(add_preparation(call, collect, buffers));
    return add_step(call, &collect, buffers);
}
