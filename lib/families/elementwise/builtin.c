#include "families/elementwise/builtin.h"

#include "base/integers.h"
#include "call/hold.h"
#include "families/copy/copy.h"
#include "families/map/map.h"

static ndcl_status launch_builtin(op_call *call, const builtin_job *job, const operand *target)
{
    const signature id = builtin_signature(job->map, job->computing);
    argument_list list;
    list.kernel = id.kernel;
    list.program = id;
    for (int n = 0; n < id.kernel->declared.argument_count; n++) {
        list.of[n] = n == 0 ? *target : job->inputs[n - 1];
        // A shared program takes the same bits for another type.
        if (!(job->promoted >> n & 1)) list.of[n].view.type = parameter_type(id, n);
    }
    return call->held_as ? hold_back(call, (held_work){id, .arguments = list.of})
                         : run_chosen_map(call, &list);
}

ndcl_status run_builtin(op_call *call, const builtin_job *job, const operand *target)
{
    if (cast_is_move(job->result, target->view.type)) return launch_builtin(call, job, target);

    operand computed;
    TRY(take_temporary(call, job->result, ndcl_shape_of(target->view), &computed));
    TRY(launch_builtin(call, job, &computed));
    return copy_operand(call, target, &computed);
}

ndcl_status fill_operand(op_call *call, const operand *target, ndcl_array value)
{
    const builtin_job job = {MAP_FILL, value.type, value.type, .inputs = &(operand){value, NULL}};
    return run_builtin(call, &job, target);
}

ndcl_status meet_shape(ndcl_shape *shape, const char *name, const ndcl_array *view)
{
    if (has_shape(view, shape)) return NDCL_OK;
    ndcl_shape met = {.rank = larger(shape->rank, view->rank)};
    for (int back = 1; back <= met.rank; back++) {
        const int64_t so_far = back <= shape->rank ? shape->length[shape->rank - back] : 1;
        const int64_t own = back <= view->rank ? view->shape[view->rank - back] : 1;
        if (own != so_far && own != 1 && so_far != 1)
            return FAIL(NDCL_ERROR_SHAPE, "%s has shape %s, which does not broadcast with %s", name,
                        format_shape_of(view).text, format_shape(shape->rank, shape->length).text);
        met.length[met.rank - back] = own == 1 ? so_far : own;
    }
    *shape = met;
    return NDCL_OK;
}
