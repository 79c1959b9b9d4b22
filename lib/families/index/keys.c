#include "families/index/keys.h"

#include "base/integers.h"

_Static_assert((int)STRAYS_ARE_REPORTED == NDCL_INDEX_REPORT &&
                   (int)STRAYS_ARE_CLIPPED == NDCL_INDEX_CLIP &&
                   (int)STRAYS_ARE_WRAPPED == NDCL_INDEX_WRAP,
               "a mode is passed to the kernels as it is");

ndcl_status describe_lookup(op_call *call, const selection *chosen, int which,
                            lookup_problem *problem, const buffer **report)
{
    const ndcl_array *array = &chosen->array.view, *indices = &chosen->indices[which].view;
    const int axis = chosen->axis[which];
    *problem = (lookup_problem){
        .indices = indices,
        .stride = array->shape[axis] > 1 ? array->strides[axis] : 0,
        .range = describe_range(chosen->function, indices->type, axis, array->shape[axis]),
        .strays = (int)chosen->mode,
    };
    *report = NULL;
    return chosen->mode == NDCL_INDEX_REPORT ? take_stray_report(call, report) : NDCL_OK;
}

// The view at the first element of each slice. It is empty if they are.
static ndcl_array at_positions(ndcl_array view, axis_set positions)
{
    for (int axis = 0; axis < view.rank; axis++) {
        if (!has_axis(positions, axis)) view.shape[axis] = smaller(view.shape[axis], 1);
    }
    return view;
}

int64_t count_positions(const selection *chosen)
{
    const ndcl_array firsts = at_positions(chosen->frame, chosen->positions);
    return element_count(&firsts);
}

ndcl_status make_keys(op_call *call, const selection *chosen, const buffer *ledger, key_list *keys)
{
    keys->space = find_key_space(&chosen->array.view, chosen->keyed);
    const int64_t step = larger(keys->space.step, 1);
    ndcl_array frame = at_positions(chosen->frame, chosen->positions);
    keys->count = count_positions(chosen);
    TRY(take_temporary(call, keys->space.type, ndcl_shape_of(frame), &keys->array));

    // The first launch gives each key as if all later indices were zero, and the others add to it.
    frame.offset = (frame.offset - keys->space.origin) / step;
    for (int axis = 0; axis < frame.rank; axis++)
        frame.strides[axis] /= step;
    for (int which = 0; which < chosen->count; which++, frame.offset = 0) {
        lookup_problem problem;
        const buffer *report;
        TRY(describe_lookup(call, chosen, which, &problem, &report));
        problem.target = &keys->array.view;
        problem.frame = &frame;
        problem.stride /= step;

        launch_plan plan;
        plan_keys(&plan, &problem, traits_of(call->stream));
        PARAMETERS(lookup_parameters, &plan)->adds_to_keys = which > 0;
        PARAMETERS(lookup_parameters, &plan)->vetoes = ledger != NULL;
        const buffer *indices = chosen->indices[which].memory;
        TRY(add_step(call, &plan, (buffer_list){{keys->array.memory, ledger, indices, report}}));
    }
    keys->array.view = ndcl_broadcast(keys->array.view, ndcl_shape_of(chosen->frame));
    return NDCL_OK;
}
