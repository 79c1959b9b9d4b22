// An in-order queue of work.
#pragma once

#include "base/status.h"
#include "runtime/device.h"
#include "runtime/streams/stopwatch.h"
#include "runtime/streams/strays.h"

struct stream_state {
    work_queue queue; // It is first, so that the context's list of queues is one of streams too.
    ndcl_stream *handle;
    device_state *device;
    stopwatch clock;
    stray_watch strays;
    char error[MESSAGE_CAPACITY]; // Guarded by the context's lock.
};

// Fails for null, for a destroyed stream, and in a forked process.
ndcl_status resolve_stream(const ndcl_stream *handle, stream_state **stream);

ndcl_status create_stream(device_state *device, stream_state **created);

// The stream takes a reference of its own to the queue, which must run in order.
ndcl_status create_stream_on(device_state *device, cl_command_queue queue, stream_state **created);

void destroy_stream(stream_state *stream);

// Passes `status` on. After a failure, names `function` in the message, and keeps a copy
// unless `stream` is null.
ndcl_status conclude(stream_state *stream, const char *function, ndcl_status status);

static inline const device_traits *traits_of(const stream_state *stream)
{
    return &stream->device->physical.traits;
}
