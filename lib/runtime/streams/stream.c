#include "runtime/streams/stream.h"

#include "base/integers.h"
#include "device/errors.h"

#include <stdio.h>
#include <stdlib.h>

ndcl_status resolve_stream(const ndcl_stream *handle, stream_state **stream)
{
    *stream = find_object(HANDLE_STREAM, handle);
    return *stream ? NDCL_OK : explain_stale(HANDLE_STREAM, "stream", handle);
}

ndcl_status create_stream_on(device_state *device, cl_command_queue queue, stream_state **created)
{
    stream_state *stream = calloc(1, sizeof *stream);
    if (!stream || !(stream->handle = open_handle(HANDLE_STREAM, stream))) {
        free(stream);
        return OUT_OF_HOST_MEMORY();
    }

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

ndcl_status create_stream(device_state *device, stream_state **created)
{
    cl_int code;
    cl_command_queue queue = clCreateCommandQueue(device->context, device->physical.id, 0, &code);
    TRY(check_cl("create a queue", code));
    const ndcl_status status = create_stream_on(device, queue, created);
    clReleaseCommandQueue(queue);
    return status;
}

cl_int finish_queue(const device_state *device, cl_command_queue queue)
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

void destroy_stream(stream_state *stream)
{
    finish_queue(stream->device, stream->queue);

    pthread_mutex_lock(&stream->device->lock);
    stream_state **link = &stream->device->streams;
    while (*link != stream)
        link = &(*link)->next;
    *link = stream->next;
    note_finished(&stream->progress, UINT64_MAX);
    pthread_mutex_unlock(&stream->device->lock);

    if (stream->milestone) clReleaseEvent(stream->milestone);
    close_stopwatch(&stream->clock);
    clReleaseCommandQueue(stream->queue);
    close_handle(HANDLE_STREAM, stream->handle);
    free(stream);
}

ndcl_status finish_stream(stream_state *stream)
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
void pace_stream(stream_state *stream)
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
void drain_streams(device_state *device)
{
    for (uint64_t drained = UINT64_MAX;;) {
        pthread_mutex_lock(&device->lock);
        const stream_state *stream = device->streams;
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

stream_state *find_stream(device_state *device, uint64_t number)
{
    stream_state *stream = device->streams;
    while (stream && stream->number != number)
        stream = stream->next;
    return stream;
}

ndcl_status conclude(stream_state *stream, const char *function, ndcl_status status)
{
    if (!blame(function, status) || !stream) return status;

    pthread_mutex_lock(&stream->device->lock);
    snprintf(stream->error, sizeof stream->error, "%s", ndcl_last_error());
    pthread_mutex_unlock(&stream->device->lock);
    return status;
}

ndcl_stream *ndcl_default_stream(ndcl_device *device)
{
    const device_state *self = find_object(HANDLE_DEVICE, device);
    return self ? self->default_stream->handle : NULL;
}

ndcl_status ndcl_create_stream(ndcl_device *device, ndcl_stream **stream)
{
    device_state *self;
    TRY(blame(__func__, resolve_device(device, &self)));
    TRY(blame(__func__, check_pointer("stream", stream)));
    stream_state *created;
    TRY(blame(__func__, create_stream(self, &created)));
    *stream = created->handle;
    return NDCL_OK;
}

void ndcl_destroy_stream(ndcl_stream *stream)
{
    stream_state *self = find_object(HANDLE_STREAM, stream);
    if (self && self != self->device->default_stream) destroy_stream(self);
}

ndcl_status ndcl_wait(ndcl_stream *stream)
{
    stream_state *self;
    TRY(blame(__func__, resolve_stream(stream, &self)));
    return conclude(self, __func__, finish_stream(self));
}

// The caller gets a copy of its own, since another thread may fail on the stream meanwhile.
const char *ndcl_stream_error(ndcl_stream *stream)
{
    static _Thread_local char copy[MESSAGE_CAPACITY];
    if (!stream) return "";
    stream_state *self;
    if (resolve_stream(stream, &self)) return ndcl_last_error();

    pthread_mutex_lock(&self->device->lock);
    snprintf(copy, sizeof copy, "%s", self->error);
    pthread_mutex_unlock(&self->device->lock);
    return copy;
}
