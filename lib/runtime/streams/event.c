#include "runtime/streams/event.h"

#include "base/sized.h"
#include "device/errors.h"
#include "device/fork.h"

#include <stdlib.h>

ndcl_status resolve_event(const char *name, const ndcl_event *handle, event_state **event)
{
    *event = find_object(HANDLE_EVENT, handle);
    return *event ? NDCL_OK : explain_stale(HANDLE_EVENT, name, handle);
}

static cl_int find_clock(cl_command_queue queue, cl_device_id *clock)
{
    cl_command_queue_properties has = 0;
    const cl_int code = clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof has, &has, NULL);
    if (!(has & CL_QUEUE_PROFILING_ENABLE)) return code;
    return clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), clock, NULL);
}

ndcl_status create_event(cl_event command, bool is_timed, bool is_on_gpu, ndcl_event **created)
{
    event_state facts = {.command = command, .is_on_gpu = is_on_gpu};
    cl_int code =
        clGetEventInfo(command, CL_EVENT_CONTEXT, sizeof(cl_context), &facts.context, NULL);
    if (!code)
        code = clGetEventInfo(command, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue),
                              &facts.queue, NULL);
    if (!code && facts.queue && is_timed) code = find_clock(facts.queue, &facts.clock);
    // A driver may otherwise keep the command, and all who wait for it, indefinitely.
    if (!code && facts.queue) code = clFlush(facts.queue);
    TRY(check_cl("make an event", code));

    event_state *event = malloc(sizeof *event);
    ndcl_event *handle = event ? open_handle(HANDLE_EVENT, event) : NULL;
    if (!handle) {
        free(event);
        return OUT_OF_HOST_MEMORY();
    }
    *event = facts;
    clRetainEvent(command);
    if (event->queue) clRetainCommandQueue(event->queue);
    *created = handle;
    return NDCL_OK;
}

ndcl_status record_event(stream_state *stream, ndcl_event **event, const ndcl_event_options *given)
{
    ndcl_event_options options;
    TRY(check_pointer("event", event));
    TRY(READ_UNRESERVED(&options, given));
    cl_event command = NULL;
    const cl_int code = options.timed
                            ? stamp_queue(&stream->clock, &stream->queue, &command)
                            : clEnqueueMarkerWithWaitList(stream->queue.id, 0, NULL, &command);
    const bool is_on_gpu = stream->device->physical.info.kind == NDCL_DEVICE_GPU;
    const ndcl_status status = code ? driver_failure("record an event", code)
                                    : create_event(command, options.timed, is_on_gpu, event);
    if (command) clReleaseEvent(command);
    pace_queue(&stream->queue);
    return status;
}

ndcl_status ndcl_record_event(ndcl_stream *stream, ndcl_event **event,
                              const ndcl_event_options *options)
{
    stream_state *self;
    TRY(conclude(stream, __func__, resolve_for(FOR_EVENT, stream, &self)));
    return conclude(stream, __func__, record_event(self, event, options));
}

void ndcl_destroy_event(ndcl_event *event)
{
    event_state *self = is_forked() ? NULL : close_handle(HANDLE_EVENT, event);
    if (!self) return;
    clReleaseEvent(self->command);
    if (self->queue) clReleaseCommandQueue(self->queue);
    free(self);
}

ndcl_status query_event(const event_state *event, bool *is_done)
{
    TRY(check_pointer("is_done", is_done));
    cl_int state = CL_QUEUED;
    TRY(check_cl("query the event",
                 clGetEventInfo(event->command, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state,
                                &state, NULL)));
    *is_done = state <= CL_COMPLETE;
    return state < 0 ? driver_failure("finish the queued work", state) : NDCL_OK;
}

ndcl_status ndcl_query_event(ndcl_event *event, bool *is_done)
{
    event_state *self;
    TRY(blame(__func__, resolve_event("event", event, &self)));
    return blame(__func__, query_event(self, is_done));
}

// NVIDIA's wait succeeds even for a user event that failed.
static ndcl_status await(const event_state *event)
{
    TRY(check_cl("finish the queued work", clWaitForEvents(1, &event->command)));
    return query_event(event, &(bool){0});
}

ndcl_status ndcl_wait_event(ndcl_event *event)
{
    event_state *self;
    TRY(blame(__func__, resolve_event("event", event, &self)));
    return blame(__func__, await(self));
}

static void CL_CALLBACK settle_echo(cl_event original, cl_int outcome, void *echo)
{
    (void)original;
    clSetUserEventStatus(echo, outcome);
    clReleaseEvent(echo);
}

// A queue can wait only within its own context, so a user event there echoes the other one.
static cl_int queue_behind_echo(const stream_state *stream, cl_event original)
{
    cl_int code;
    cl_event echo = clCreateUserEvent(stream->device->context.id, &code);
    if (code) return code;

    clRetainEvent(echo);
    code = clSetEventCallback(original, CL_COMPLETE, settle_echo, echo);
    if (code)
        settle_echo(original, CL_COMPLETE, echo);
    else
        code = clEnqueueBarrierWithWaitList(stream->queue.id, 1, &echo, NULL);
    clReleaseEvent(echo);
    return code;
}

static ndcl_status continue_after(stream_state *stream, const ndcl_event *handle)
{
    event_state *event;
    TRY(resolve_event("event", handle, &event));
    pace_queue(&stream->queue);
    if (event->context == stream->device->context.id)
        return check_cl("wait for the event",
                        clEnqueueBarrierWithWaitList(stream->queue.id, 1, &event->command, NULL));
    // Such a driver would spin on an echo that it never calls back for.
    if (stream->device->physical.quirks->knows_no_threads) return await(event);
    return check_cl("wait for the event", queue_behind_echo(stream, event->command));
}

ndcl_status ndcl_continue_after(ndcl_stream *stream, ndcl_event *event)
{
    stream_state *self;
    TRY(conclude(stream, __func__, resolve_for(FOR_EVENT, stream, &self)));
    return conclude(stream, __func__, continue_after(self, event));
}

ndcl_status follow_stream(stream_state *stream, stream_state *earlier)
{
    if (stream == earlier) return NDCL_OK;
    ndcl_event *event;
    TRY(record_event(earlier, &event, NULL));
    const ndcl_status status = continue_after(stream, event);
    ndcl_destroy_event(event);
    return status;
}

static ndcl_status resolve_timed(const char *name, const ndcl_event *handle, event_state **event)
{
    TRY(resolve_event(name, handle, event));
    if (*event && (*event)->clock) return NDCL_OK;
    return FAIL(NDCL_ERROR_ARGUMENT, "%s is not timed; record it with options.timed set", name);
}

static ndcl_status read_stamp(const event_state *event, cl_ulong *ns)
{
    TRY(await(event));
    return check_cl(
        "read the event's time",
        clGetEventProfilingInfo(event->command, CL_PROFILING_COMMAND_END, sizeof *ns, ns, NULL));
}

static ndcl_status measure(const ndcl_event *first, const ndcl_event *second, double *ms)
{
    event_state *start, *end;
    TRY(resolve_timed("start", first, &start));
    TRY(resolve_timed("end", second, &end));
    TRY(check_pointer("ms", ms));
    if (start->clock != end->clock)
        return FAIL(NDCL_ERROR_HANDLE, "start and end were timed by different devices' clocks");

    cl_ulong from, to;
    TRY(read_stamp(start, &from));
    TRY(read_stamp(end, &to));
    *ms = (double)(int64_t)(to - from) / 1e6;
    return NDCL_OK;
}

ndcl_status ndcl_elapsed_ms(ndcl_event *start, ndcl_event *end, double *ms)
{
    return blame(__func__, measure(start, end, ms));
}
