// An in-order queue of work.
#pragma once

#include "runtime/device.h"
#include "runtime/streams/scope.h"
#include "runtime/streams/stopwatch.h"
#include "runtime/streams/strays.h"

struct stream_state {
    work_queue queue; // It is first, so that the context's list of queues is one of streams too.
    ndcl_stream *handle;
    device_state *device;
    stopwatch clock;
    stray_watch strays;
    struct backlog *_Atomic backlog; // The calls that its scopes hold back. Null until the first.
    char error[MESSAGE_CAPACITY];    // Guarded by the context's lock.
};

// The handle may be a scope's, and otherwise `*scope` is null. Fails for null, for a destroyed
// stream, for a scope that has failed, and in a forked process.
ndcl_status resolve_stream(const ndcl_stream *handle, stream_state **stream, scope_state **scope);

static inline ndcl_status catch_up(stream_state *stream, reliance reason)
{
    return stream->backlog ? scopes.catch_up(stream, reason) : NDCL_OK;
}

// Both of those.
ndcl_status resolve_for(reliance reason, const ndcl_stream *handle, stream_state **stream);

ndcl_status create_stream(device_state *device, stream_state **created);

// The stream takes a reference of its own to the queue, which must run in order.
ndcl_status create_stream_on(device_state *device, cl_command_queue queue, stream_state **created);

void destroy_stream(stream_state *stream);

// Keeps the status and the latest message, unless the scope has failed already.
void fail_scope(scope_state *scope, ndcl_status status);

// Passes `status` on. After a failure, names `function` in the message, and leaves a copy with the
// stream or scope, unless the handle is stale.
ndcl_status conclude(const ndcl_stream *handle, const char *function, ndcl_status status);

static inline const device_traits *traits_of(const stream_state *stream)
{
    return &stream->device->physical.traits;
}
