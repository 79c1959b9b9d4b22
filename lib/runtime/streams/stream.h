// An in-order queue of work.
#ifndef NDCL_RUNTIME_STREAMS_STREAM_H
#define NDCL_RUNTIME_STREAMS_STREAM_H

#include "base/status.h"
#include "runtime/device.h"
#include "runtime/streams/stopwatch.h"

// The host may be this many commands ahead of a stream, and waits before it is twice as many. A
// driver keeps up to 2 KB for each.
enum { FREE_COMMANDS = 4096 };

struct stream_state {
    ndcl_stream *handle;
    device_state *device;
    cl_command_queue queue;
    uint64_t number; // From 1. Unlike an address, it is never used again.
    stopwatch clock;
    atomic_uint commands;        // Queued since the last wait.
    _Atomic(cl_event) milestone; // Ends with the last whole batch of FREE_COMMANDS.

    // Guarded by the device's lock.
    stream_state *next;
    stream_progress progress;
    char error[MESSAGE_CAPACITY];
};

// Fails for null, for a destroyed stream, and in a forked process.
ndcl_status resolve_stream(const ndcl_stream *handle, stream_state **stream);

ndcl_status create_stream(device_state *device, stream_state **created);

// The stream takes a reference of its own to the queue, which must run in order.
ndcl_status create_stream_on(device_state *device, cl_command_queue queue, stream_state **created);

void destroy_stream(stream_state *stream);
ndcl_status finish_stream(stream_state *stream);

// Follows each command that is queued without a wait, and waits if the host is far ahead.
void pace_stream(stream_state *stream);

// In place of clFinish, for a stream's queue.
cl_int finish_queue(const device_state *device, cl_command_queue queue);

// Waits for the work queued so far on every stream. A failure is left for that stream's next wait.
void drain_streams(device_state *device);

// Null once it has been destroyed. The caller holds the device's lock.
stream_state *find_stream(device_state *device, uint64_t number);

// Passes `status` on. After a failure, names `function` in the message, and keeps a copy
// unless `stream` is null.
ndcl_status conclude(stream_state *stream, const char *function, ndcl_status status);

static inline const device_traits *traits_of(const stream_state *stream)
{
    return &stream->device->physical.traits;
}

#endif
