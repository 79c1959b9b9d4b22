#include "runtime/event.h"

#include "base/sized.h"
#include "device/errors.h"

static object_kind events = {.size = sizeof(ndcl_event), .fate = "was destroyed"};

ndcl_status check_event(const char *name, const ndcl_event *event)
{
    return check_live(name, &events, event);
}

static cl_int find_clock(cl_command_queue queue, cl_device_id *clock)
{
    cl_command_queue_properties has = 0;
    const cl_int code = clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof has, &has, NULL);
    if (!(has & CL_QUEUE_PROFILING_ENABLE)) return code;
    return clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), clock, NULL);
}

ndcl_status create_event(cl_event handle, bool is_timed, ndcl_event **created)
{
    ndcl_event facts = {.handle = handle};
    cl_int code =
        clGetEventInfo(handle, CL_EVENT_CONTEXT, sizeof(cl_context), &facts.context, NULL);
    if (!code)
        code = clGetEventInfo(handle, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue),
                              &facts.queue, NULL);
    if (!code && facts.queue && is_timed) code = find_clock(facts.queue, &facts.clock);
    // A driver may otherwise keep the command, and all who wait for it, indefinitely.
    if (!code && facts.queue) code = clFlush(facts.queue);
    TRY(check_cl("make an event", code));

    ndcl_event *event = create_object(&events);
    if (!event) return OUT_OF_HOST_MEMORY();
    facts.life = event->life;
    *event = facts;
    clRetainEvent(handle);
    if (event->queue) clRetainCommandQueue(event->queue);
    *created = event;
    return NDCL_OK;
}

static ndcl_status record(ndcl_stream *stream, bool is_timed, ndcl_event **event)
{
    cl_event handle = NULL;
    const cl_int code = is_timed ? stamp_stream(stream, &handle)
                                 : clEnqueueMarkerWithWaitList(stream->queue, 0, NULL, &handle);
    const ndcl_status status =
        code ? driver_failure("record an event", code) : create_event(handle, is_timed, event);
    if (handle) clReleaseEvent(handle);
    pace_stream(stream);
    return status;
}

static ndcl_status record_as_asked(ndcl_stream *stream, ndcl_event **event,
                                   const ndcl_event_options *given)
{
    ndcl_event_options options;
    TRY(check_stream(stream));
    TRY(check_pointer("event", event));
    TRY(READ_UNRESERVED(&options, given));
    return record(stream, options.timed, event);
}

ndcl_status ndcl_record_event(ndcl_stream *stream, ndcl_event **event,
                              const ndcl_event_options *options)
{
    return conclude(stream, __func__, record_as_asked(stream, event, options));
}

void ndcl_destroy_event(ndcl_event *event)
{
    if (!is_live(event)) return;
    clReleaseEvent(event->handle);
    if (event->queue) clReleaseCommandQueue(event->queue);
    retire_object(&events, event);
}

static ndcl_status query(const ndcl_event *event, bool *is_done)
{
    TRY(check_event("event", event));
    TRY(check_pointer("is_done", is_done));
    cl_int state = CL_QUEUED;
    TRY(check_cl("query the event", clGetEventInfo(event->handle, CL_EVENT_COMMAND_EXECUTION_STATUS,
                                                   sizeof state, &state, NULL)));
    *is_done = state <= CL_COMPLETE;
    return state < 0 ? driver_failure("finish the queued work", state) : NDCL_OK;
}

ndcl_status ndcl_query_event(ndcl_event *event, bool *is_done)
{
    return blame(__func__, query(event, is_done));
}

// NVIDIA's wait succeeds even for a user event that failed.
static ndcl_status await(const ndcl_event *event)
{
    TRY(check_cl("finish the queued work", clWaitForEvents(1, &event->handle)));
    return query(event, &(bool){0});
}

ndcl_status ndcl_wait_event(ndcl_event *event)
{
    TRY(blame(__func__, check_event("event", event)));
    return blame(__func__, await(event));
}

static void CL_CALLBACK settle_echo(cl_event original, cl_int outcome, void *echo)
{
    (void)original;
    clSetUserEventStatus(echo, outcome);
    clReleaseEvent(echo);
}

// A queue can wait only within its own context, so a user event there echoes the other one.
static cl_int queue_behind_echo(const ndcl_stream *stream, cl_event original)
{
    cl_int code;
    cl_event echo = clCreateUserEvent(stream->device->context, &code);
    if (code) return code;

    clRetainEvent(echo);
    code = clSetEventCallback(original, CL_COMPLETE, settle_echo, echo);
    if (code)
        settle_echo(original, CL_COMPLETE, echo);
    else
        code = clEnqueueBarrierWithWaitList(stream->queue, 1, &echo, NULL);
    clReleaseEvent(echo);
    return code;
}

static ndcl_status continue_after(ndcl_stream *stream, const ndcl_event *event)
{
    TRY(check_stream(stream));
    TRY(check_event("event", event));
    pace_stream(stream);
    if (event->context == stream->device->context)
        return check_cl("wait for the event",
                        clEnqueueBarrierWithWaitList(stream->queue, 1, &event->handle, NULL));
    // Such a driver would spin on an echo that it never calls back for.
    if (stream->device->physical.quirks->knows_no_threads) return await(event);
    return check_cl("wait for the event", queue_behind_echo(stream, event->handle));
}

ndcl_status ndcl_continue_after(ndcl_stream *stream, ndcl_event *event)
{
    return conclude(stream, __func__, continue_after(stream, event));
}

ndcl_status follow_stream(ndcl_stream *stream, ndcl_stream *earlier)
{
    if (stream == earlier) return NDCL_OK;
    ndcl_event *event;
    TRY(record(earlier, false, &event));
    const ndcl_status status = continue_after(stream, event);
    ndcl_destroy_event(event);
    return status;
}

static ndcl_status check_timed(const char *name, const ndcl_event *event)
{
    TRY(check_event(name, event));
    if (event->clock) return NDCL_OK;
    return FAIL(NDCL_ERROR_ARGUMENT, "%s is not timed; record it with options.timed set", name);
}

static ndcl_status read_stamp(const ndcl_event *event, cl_ulong *ns)
{
    TRY(await(event));
    return check_cl(
        "read the event's time",
        clGetEventProfilingInfo(event->handle, CL_PROFILING_COMMAND_END, sizeof *ns, ns, NULL));
}

static ndcl_status measure(const ndcl_event *start, const ndcl_event *end, double *ms)
{
    TRY(check_timed("start", start));
    TRY(check_timed("end", end));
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
