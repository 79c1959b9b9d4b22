// Adopting the application's OpenCL objects, and handing ours out.
#include "base/types.h"
#include "call/call.h"
#include "device/errors.h"
#include "device/fork.h"
#include "runtime/memory/foreign.h"
#include "runtime/opening.h"
#include "runtime/streams/event.h"

#include <ndcl_opencl.h>
#include <string.h>

static ndcl_status settle_device(foreign_context *theirs)
{
    cl_device_id ids[MAX_DEVICES];
    size_t bytes = 0;
    TRY(check_cl("list the context's devices",
                 clGetContextInfo(theirs->context, CL_CONTEXT_DEVICES, sizeof ids, ids, &bytes)));
    const size_t count = bytes / sizeof(cl_device_id);
    if (!theirs->id && count == 1) theirs->id = ids[0];
    if (!theirs->id)
        return FAIL(NDCL_ERROR_ARGUMENT, "id is null, but the context has %zu devices", count);

    // PoCL lists a sub-device's parent in its place.
    for (size_t i = 0; i < count; i++) {
        if (ids[i] == theirs->id || ids[i] == whole_device(theirs->id)) return NDCL_OK;
    }
    return FAIL(NDCL_ERROR_HANDLE, "id is not one of the context's devices");
}

static ndcl_status adopt_context(const ndcl_open_options *options, ndcl_device **device,
                                 foreign_context theirs)
{
    TRY(check_pointer("device", device));
    *device = NULL;
    TRY(check_pointer("context", theirs.context));
    TRY(check_not_forked());
    TRY(settle_device(&theirs));
    return open_device(options, &theirs, device);
}

ndcl_status ndcl_adopt_context(const ndcl_open_options *options, ndcl_device **device,
                               cl_context context, cl_device_id id)
{
    return blame(__func__, adopt_context(options, device, (foreign_context){context, id}));
}

static ndcl_status adopt_queue(ndcl_device *handle, ndcl_stream **stream, cl_command_queue queue)
{
    device_state *device;
    TRY(resolve_device(handle, &device));
    TRY(check_pointer("stream", stream));
    TRY(check_pointer("queue", queue));

    cl_context context = NULL;
    cl_device_id id = NULL;
    cl_command_queue_properties has = 0;
    cl_int code = clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof has, &has, NULL);
    if (!code)
        code = clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    if (!code)
        code = clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &id, NULL);
    TRY(check_cl("examine the queue", code));

    if (context != device->context.id || id != device->physical.id)
        return FAIL(NDCL_ERROR_HANDLE, "the queue belongs to another %s",
                    context != device->context.id ? "context" : "device");
    // An operation may take several launches, and the pool counts on their order too.
    if (has & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return FAIL(NDCL_ERROR_UNSUPPORTED, "the queue runs out of order; keep ndcl on a stream of "
                                            "its own, and order the two with events");
    stream_state *created;
    TRY(create_stream_on(device, queue, &created));
    *stream = created->handle;
    return NDCL_OK;
}

ndcl_status ndcl_adopt_queue(ndcl_device *device, ndcl_stream **stream, cl_command_queue queue)
{
    return blame(__func__, adopt_queue(device, stream, queue));
}

static ndcl_status adopt_buffer(op_call *call, ndcl_array *result, cl_mem memory, size_t offset,
                                operand array)
{
    TRY(check_pointer("result", result));
    TRY(check_pointer("memory", memory));
    TRY(ndcl_check(array.view));
    const size_t width = (size_t)element_width(&array.view);
    if (offset % width)
        return FAIL(NDCL_ERROR_ARGUMENT,
                    "offset is %zu, but %s must lie at a multiple of %zu bytes", offset,
                    describe_type(array.view.type)->name, width);
    array.view.offset = offset > INT64_MAX ? INT64_MAX : (int64_t)(offset / width);
    TRY(ndcl_check(array.view));

    TRY(adopt_memory(&call->stream->device->pool, memory, &array.memory));
    ndcl_status status = check_within_buffer("the array", &array);
    if (!status) status = hand_over(call, &array, result);
    release_buffer(array.memory);
    return status;
}

ndcl_status ndcl_adopt_buffer(ndcl_stream *stream, ndcl_array *result, cl_mem memory, size_t offset,
                              ndcl_type type, ndcl_shape shape, const int64_t *strides)
{
    ndcl_array view = row_major(NDCL_KIND_DEVICE, (int)type, shape);
    if (strides && view.kind == NDCL_KIND_DEVICE)
        memcpy(view.strides, strides, (size_t)view.rank * sizeof *strides);

    op_call call;
    return RUN_CALL(&call, stream,
                    adopt_buffer(&call, result, memory, offset, (operand){view, NULL}));
}

ndcl_status ndcl_adopt_event(ndcl_event **event, cl_event handle)
{
    TRY(blame(__func__, check_pointer("event", event)));
    TRY(blame(__func__, check_pointer("handle", handle)));
    TRY(blame(__func__, check_not_forked()));
    return blame(__func__, create_event(handle, true, false, event));
}

ndcl_status ndcl_get_cl_context(ndcl_device *device, cl_context *context, cl_device_id *id)
{
    device_state *self;
    TRY(blame(__func__, resolve_device(device, &self)));
    if (context) *context = self->context.id;
    if (id) *id = self->physical.id;
    return NDCL_OK;
}

ndcl_status ndcl_get_cl_queue(ndcl_stream *stream, cl_command_queue *queue)
{
    stream_state *self;
    TRY(conclude(stream, __func__, resolve_for(FOR_EVENT, stream, &self)));
    TRY(conclude(stream, __func__, check_pointer("queue", queue)));
    *queue = self->queue.id;
    return NDCL_OK;
}

static ndcl_status get_buffer(const ndcl_array *view, cl_mem *memory, size_t *offset)
{
    buffer *shared;
    TRY(check_pointer("memory", memory));
    TRY(borrow_buffer("view", view, &shared));
    ndcl_status status = settle_buffer("view", shared, TO_WRITE, NULL);
    if (!status) status = use_buffer(shared, NULL);
    if (!status) *memory = shared->memory;
    if (!status && offset)
        *offset = element_count(view) ? (size_t)(view->offset * element_width(view)) : 0;
    release_buffer(shared);
    return status;
}

ndcl_status ndcl_get_cl_buffer(ndcl_array view, cl_mem *memory, size_t *offset)
{
    return blame(__func__, get_buffer(&view, memory, offset));
}

ndcl_status ndcl_get_cl_event(ndcl_event *event, cl_event *handle)
{
    event_state *self;
    TRY(blame(__func__, resolve_event("event", event, &self)));
    TRY(blame(__func__, check_pointer("handle", handle)));
    *handle = self->command;
    return NDCL_OK;
}
