#include "runtime/streams/stream.h"

#include "device/errors.h"

#include <stdio.h>
#include <stdlib.h>

static stream_state *find_stream(const ndcl_stream *handle, scope_state **scope)
{
    stream_state *stream = find_object(HANDLE_STREAM, handle);
    *scope = stream ? NULL : find_object(HANDLE_SCOPE, handle);
    return *scope ? (*scope)->stream : stream;
}

ndcl_status resolve_stream(const ndcl_stream *handle, stream_state **stream, scope_state **scope)
{
    if (!(*stream = find_stream(handle, scope)))
        return explain_stale(HANDLE_STREAM, "stream", handle);
    for (const scope_state *around = *scope; around; around = around->outer) {
        if (around->failure)
            return FAIL(around->failure, "skipped, since the scope has failed: %s",
                        around->message);
    }
    return NDCL_OK;
}

ndcl_status resolve_for(reliance reason, const ndcl_stream *handle, stream_state **stream)
{
    const ndcl_status status = resolve_stream(handle, stream, &(scope_state *){0});
    return status || !*stream ? status : catch_up(*stream, reason);
}

ndcl_status create_stream_on(device_state *device, cl_command_queue queue, stream_state **created)
{
    stream_state *stream = calloc(1, sizeof *stream);
    if (!stream || !(stream->handle = open_handle(HANDLE_STREAM, stream))) {
        free(stream);
        return OUT_OF_HOST_MEMORY();
    }
    stream->device = device;
    open_queue(&stream->queue, &device->context, queue);
    *created = stream;
    return NDCL_OK;
}

ndcl_status create_stream(device_state *device, stream_state **created)
{
    cl_int code;
    cl_command_queue queue =
        clCreateCommandQueue(device->context.id, device->physical.id, 0, &code);
    TRY(check_cl("create a queue", code));
    const ndcl_status status = create_stream_on(device, queue, created);
    clReleaseCommandQueue(queue);
    return status;
}

void destroy_stream(stream_state *stream)
{
    if (stream->backlog) scopes.close_stream(stream);
    close_queue(&stream->queue);
    close_stopwatch(&stream->clock);
    close_stray_report(&stream->strays);
    close_handle(HANDLE_STREAM, stream->handle);
    free(stream);
}

void fail_scope(scope_state *scope, ndcl_status status)
{
    pthread_mutex_lock(&scope->stream->device->context.lock);
    if (!scope->failure) {
        snprintf(scope->message, sizeof scope->message, "%s", ndcl_last_error());
        scope->failure = status;
    }
    pthread_mutex_unlock(&scope->stream->device->context.lock);
}

ndcl_status conclude(const ndcl_stream *handle, const char *function, ndcl_status status)
{
    scope_state *scope;
    stream_state *stream = blame(function, status) ? find_stream(handle, &scope) : NULL;
    if (!stream) return status;
    if (scope) fail_scope(scope, status);

    pthread_mutex_lock(&stream->device->context.lock);
    snprintf(stream->error, sizeof stream->error, "%s", ndcl_last_error());
    pthread_mutex_unlock(&stream->device->context.lock);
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
    TRY(conclude(stream, __func__, resolve_for(FOR_WAIT, stream, &self)));
    TRY(conclude(stream, __func__, await_queue(&self->queue)));
    return conclude(stream, __func__, read_stray_report(&self->strays, &self->queue));
}

// The caller gets a copy of its own, since another thread may fail on the stream meanwhile.
const char *ndcl_stream_error(ndcl_stream *stream)
{
    static _Thread_local char copy[MESSAGE_CAPACITY];
    if (!stream) return "";
    scope_state *scope;
    stream_state *self = find_stream(stream, &scope);
    if (!self) {
        (void)explain_stale(HANDLE_STREAM, "stream", stream);
        return ndcl_last_error();
    }

    pthread_mutex_lock(&self->device->context.lock);
    snprintf(copy, sizeof copy, "%s", scope ? scope->message : self->error);
    pthread_mutex_unlock(&self->device->context.lock);
    return copy;
}
