#include "families/reverse/reverse.h"

#include "families/reverse/plan.h"

ndcl_status swap_with_mirror(op_call *call, const operand *array, const ndcl_array *mirror)
{
    launch_plan plan;
    plan_reverse(&plan, &array->view, mirror, traits_of(call->stream));
    return add_step(call, &plan, (buffer_list){{array->memory}});
}

static ndcl_status reverse(op_call *call, const ndcl_array *view, ndcl_axes axes)
{
    operand array;
    TRY(take_writable(call, "array", view, &array));
    const ndcl_array mirror = ndcl_flip(*view, axes);
    TRY(ndcl_check(mirror));
    return swap_with_mirror(call, &array, &mirror);
}

ndcl_status ndcl_reverse(ndcl_stream *stream, ndcl_array array, ndcl_axes axes)
{
    op_call call;
    return RUN_CALL(&call, stream, reverse(&call, &array, axes));
}
