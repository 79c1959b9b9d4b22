// Reversing an array in place.
#include "call/call.h"
#include "families/reverse/plan.h"

static ndcl_status reverse(op_call *call, const ndcl_array *view, ndcl_axes axes)
{
    operand array;
    TRY(take_writable(call, "array", view, &array));
    const ndcl_array mirror = ndcl_flip(*view, axes);
    TRY(ndcl_check(mirror));
    launch_plan plan;
    plan_reverse(&plan, view, &mirror, traits_of(call->stream));
    return add_step(call, &plan, (buffer_list){{array.memory}});
}

ndcl_status ndcl_reverse(ndcl_stream *stream, ndcl_array array, ndcl_axes axes)
{
    op_call call;
    return RUN_CALL(&call, stream, reverse(&call, &array, axes));
}
