// Making and giving up owners.
#include "base/types.h"
#include "call/call.h"
#include "device/fork.h"
#include "runtime/memory/owners.h"
#include "runtime/memory/wrap.h"

static ndcl_status allocate(op_call *call, ndcl_array *result, ndcl_type type, ndcl_shape shape)
{
    TRY(check_pointer("result", result));
    TRY(check_type("type", (int)type));
    const ndcl_array request = ndcl_new(result);
    operand created;
    return take_output(call, "result", &request, &(result_spec){(int)type, shape, false}, &created);
}

ndcl_status ndcl_allocate(ndcl_stream *stream, ndcl_array *result, ndcl_type type, ndcl_shape shape)
{
    op_call call;
    return RUN_CALL(&call, stream, allocate(&call, result, type, shape));
}

static ndcl_status wrap(op_call *call, ndcl_array *result, const ndcl_array *host)
{
    TRY(check_pointer("result", result));
    TRY(check_array("host", host, NDCL_KIND_HOST));
    const int64_t width = element_width(host);
    if ((uintptr_t)host->payload.host % (uintptr_t)width)
        return FAIL(NDCL_ERROR_ARGUMENT, "host is at %p, but %s must lie at a multiple of %d bytes",
                    host->payload.host, describe_type(host->type)->name, (int)width);

    const bool is_empty = element_count(host) == 0;
    const extent reach = is_empty ? (extent){0, -1} : extent_of(host);
    char *first = is_empty ? NULL : (char *)host->payload.host + reach.first * width;
    operand array = {.view = *host};
    TRY(wrap_memory(&call->stream->device->pool, &call->stream->queue, first,
                    (reach.last - reach.first + 1) * width, &array.memory));

    array.view.kind = NDCL_KIND_DEVICE;
    array.view.offset += array.memory->bytes / width - (reach.last + 1);
    const ndcl_status status = hand_over(call, &array, result);
    release_buffer(array.memory);
    return status;
}

ndcl_status ndcl_wrap(ndcl_stream *stream, ndcl_array *result, ndcl_array host)
{
    op_call call;
    return RUN_CALL(&call, stream, wrap(&call, result, &host));
}

static ndcl_status retain(ndcl_array *owner, ndcl_array *view)
{
    TRY(check_pointer("owner", owner));
    buffer *shared;
    TRY(borrow_buffer("view", view, &shared));
    const ndcl_status status = add_owner(shared, view);
    release_buffer(shared);
    view->flags |= NDCL_FLAG_OWNER;
    if (!status) *owner = *view;
    return status;
}

ndcl_status ndcl_retain(ndcl_array *owner, ndcl_array view)
{
    return blame(__func__, retain(owner, &view));
}

static ndcl_status release(ndcl_array *owner)
{
    TRY(check_pointer("owner", owner));
    if (owner->kind == NDCL_KIND_UNSET) return NDCL_OK;

    TRY(check_array("owner", owner, NDCL_KIND_DEVICE));
    if (!(owner->flags & NDCL_FLAG_OWNER))
        return FAIL(NDCL_ERROR_ARGUMENT, "this is a view; release the array that it was made from");
    TRY(check_not_forked());
    buffer *owned = close_owner(owner);
    if (!owned)
        return FAIL(NDCL_ERROR_HANDLE, "the array was already released, or its device was closed");
    (owned->held.reads || owned->held.writes ? scopes.release : release_buffer)(owned);
    *owner = (ndcl_array){0};
    return NDCL_OK;
}

ndcl_status ndcl_release(ndcl_array *owner)
{
    return blame(__func__, release(owner));
}
