#include "runtime/stream.h"

#include "base/integers.h"
#include "device/errors.h"

#include <stdio.h>

static object_kind streams = {.size = sizeof(ndcl_stream),
                              .fate = "was destroyed, or its device was closed"};

ndcl_status check_stream(const ndcl_stream *stream)
{
    return check_live("stream", &streams, stream);
}

ndcl_status create_stream_on(ndcl_device *device, cl_command_queue queue, ndcl_stream **created)
{
    ndcl_stream *stream = create_object(&streams);
    if (!stream) return OUT_OF_HOST_MEMORY();

    clRetainCommandQueue(queue);
    stream->device = device;
    stream->queue = queue;

    pthread_mutex_lock(&device->lock);
    stream->number = ++device->streams_created;
    stream->progress.finished_before = ++device->pool.moment;
    stream->next = device->streams;
    device->streams = stream;
    pthread_mutex_unlock(&device->lock);
    *created = stream;
    return NDCL_OK;
}

ndcl_status create_stream(ndcl_device *device, ndcl_stream **created)
{
    cl_int code;
    cl_command_queue queue = clCreateCommandQueue(device->context, device->physical.id, 0, &code);
    TRY(check_cl("create a queue", code));
    const ndcl_status status = create_stream_on(device, queue, created);
    clReleaseCommandQueue(queue);
    return status;
}

cl_int finish_queue(const ndcl_device *device, cl_command_queue queue)
{
    if (!device->physical.quirks->forgets_flushed_work) return clFinish(queue);
    cl_event last;
    cl_int code = clEnqueueMarkerWithWaitList(queue, 0, NULL, &last);
    if (code) {
        clFinish(queue); // Some callers cannot report a failure, and still count on the wait.
        return code;
    }
    code = clWaitForEvents(1, &last);
    clReleaseEvent(last);
    return code;
}

void destroy_stream(ndcl_stream *stream)
{
    finish_queue(stream->device, stream->queue);

    pthread_mutex_lock(&stream->device->lock);
    ndcl_stream **link = &stream->device->streams;
    while (*link != stream)
        link = &(*link)->next;
    *link = stream->next;
    note_finished(&stream->progress, UINT64_MAX);
    pthread_mutex_unlock(&stream->device->lock);

    if (stream->milestone) clReleaseEvent(stream->milestone);
    close_stopwatch(&stream->clock);
    clReleaseCommandQueue(stream->queue);
    retire_object(&streams, stream);
}

ndcl_status finish_stream(ndcl_stream *stream)
{
    pthread_mutex_t *lock = &stream->device->lock;
    pthread_mutex_lock(lock);
    const uint64_t moment = ++stream->device->pool.moment;
    pthread_mutex_unlock(lock);

    atomic_store_explicit(&stream->commands, 0, memory_order_relaxed);
    TRY(check_cl("finish the queued work", finish_queue(stream->device, stream->queue)));

    pthread_mutex_lock(lock);
    note_finished(&stream->progress, moment);
    pthread_mutex_unlock(lock);
    return NDCL_OK;
}

// Waiting for the batch before the last leaves the device a whole one to go on with. A failure is
// left for the stream's next wait.
void pace_stream(ndcl_stream *stream)
{
    if (++stream->commands % FREE_COMMANDS) return;

    cl_event newer = NULL;
    if (clEnqueueMarkerWithWaitList(stream->queue, 0, NULL, &newer) || clFlush(stream->queue))
        finish_queue(stream->device, stream->queue);
    cl_event older = atomic_exchange(&stream->milestone, newer);
    if (!older) return;
    clWaitForEvents(1, &older);
    clReleaseEvent(older);
}

// The list runs from the newest stream to the oldest, and may change during each wait.
void drain_streams(ndcl_device *device)
{
    for (uint64_t drained = UINT64_MAX;;) {
        pthread_mutex_lock(&device->lock);
        const ndcl_stream *stream = device->streams;
        while (stream && stream->number >= drained)
            stream = stream->next;
        cl_command_queue queue = stream ? stream->queue : NULL;
        if (stream) {
            drained = stream->number;
            clRetainCommandQueue(queue);
        }
        pthread_mutex_unlock(&device->lock);

        if (!queue) return;
        finish_queue(device, queue);
        clReleaseCommandQueue(queue);
    }
}

ndcl_stream *find_stream(ndcl_device *device, uint64_t number)
{
    ndcl_stream *stream = device->streams;
    while (stream && stream->number != number)
        stream = stream->next;
    return stream;
}

ndcl_status conclude(ndcl_stream *stream, const char *function, ndcl_status status)
{
    if (!blame(function, status) || !is_live(stream)) return status;

    pthread_mutex_lock(&stream->device->lock);
    snprintf(stream->error, sizeof stream->error, "%s", ndcl_last_error());
    pthread_mutex_unlock(&stream->device->lock);
    return status;
}

ndcl_stream *ndcl_default_stream(ndcl_device *device)
{
    return is_live(device) ? device->default_stream : NULL;
}

ndcl_status ndcl_create_stream(ndcl_device *device, ndcl_stream **stream)
{
    TRY(blame(__func__, check_device(device)));
    TRY(blame(__func__, check_pointer("stream", stream)));
    return blame(__func__, create_stream(device, stream));
}

void ndcl_destroy_stream(ndcl_stream *stream)
{
    if (is_live(stream) && stream != stream->device->default_stream) destroy_stream(stream);
}

ndcl_status ndcl_wait(ndcl_stream *stream)
{
    TRY(blame(__func__, check_stream(stream)));
    return conclude(stream, __func__, finish_stream(stream));
}

// The caller gets a copy of its own, since another thread may fail on the stream meanwhile.
const char *ndcl_stream_error(ndcl_stream *stream)
{
    static _Thread_local char copy[MESSAGE_CAPACITY];
    if (!stream) return "";
    if (check_stream(stream)) return ndcl_last_error();

    pthread_mutex_lock(&stream->device->lock);
    snprintf(copy, sizeof copy, "%s", stream->error);
    pthread_mutex_unlock(&stream->device->lock);
    return copy;
}
