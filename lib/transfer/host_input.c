#include "transfer/host_input.h"

#include "families/copy/copy.h"
#include "transfer/transfer.h"

ndcl_status take_any_input(op_call *call, const char *name, const ndcl_array *view, operand *input)
{
    if (view->kind != NDCL_KIND_HOST) return take_input(call, name, view, input);
    *input = (operand){*view, NULL};
    return check_array(name, view, NDCL_KIND_HOST);
}

static ndcl_status upload_input(op_call *call, operand *input)
{
    const ndcl_shape shape = ndcl_shape_of(input->view);
    const ndcl_array host = without_repeats(*input).view;
    TRY(take_temporary(call, host.type, ndcl_shape_of(host), input));
    if (element_count(&host)) TRY(upload_operand(call, input, &host));
    input->view = ndcl_broadcast(input->view, shape);
    return NDCL_OK;
}

ndcl_status bring_to_device(op_call *call, operand *input)
{
    if (input->view.kind != NDCL_KIND_HOST) return NDCL_OK;
    if (!call->held_as) return upload_input(call, input);

    // The host's memory may be reused on return, so this part of a call is never held back.
    const char *function = call->held_as;
    call->held_as = NULL;
    TRY(upload_input(call, input));
    call->held_as = function;
    return run_steps(call);
}
