// An in-order queue of work.
#ifndef NDCL_RUNTIME_STREAM_H
#define NDCL_RUNTIME_STREAM_H

#include "base/status.h"
#include "runtime/device.h"
#include "runtime/stopwatch.h"

// The host may be this many commands ahead of a stream, and waits before it is twice as many. A
// driver keeps up to 2 KB for each.
enum { FREE_COMMANDS = 4096 };

struct ndcl_stream {
    lifetime life;
    ndcl_device *device;
    cl_command_queue queue;
    uint64_t number; // From 1. Unlike an address, it is never used again.
    stopwatch clock;
    atomic_uint commands;        // Queued since the last wait.
    _Atomic(cl_event) milestone; // Ends with the last whole batch of FREE_COMMANDS.

    // Guarded by the device's lock.
    ndcl_stream *next;
    stream_progress progress;
    char error[MESSAGE_CAPACITY];
};

// Fails for null, for a destroyed stream, and in a forked process.
ndcl_status check_stream(const ndcl_stream *stream);

ndcl_status create_stream(ndcl_device *device, ndcl_stream **created);

// The stream takes a reference of its own to the queue, which must run in order.
ndcl_status create_stream_on(ndcl_device *device, cl_command_queue queue, ndcl_stream **created);

void destroy_stream(ndcl_stream *stream);
ndcl_status finish_stream(ndcl_stream *stream);

// Follows each command that is queued without a wait, and waits if the host is far ahead.
void pace_stream(ndcl_stream *stream);

// In place of clFinish, for a stream's queue.
cl_int finish_queue(const ndcl_device *device, cl_command_queue queue);

// Waits for the work queued so far on every stream. A failure is left for that stream's next wait.
void drain_streams(ndcl_device *device);

// Null once it has been destroyed. The caller holds the device's lock.
ndcl_stream *find_stream(ndcl_device *device, uint64_t number);

// Passes `status` on. After a failure, names `function` in the message and keeps a copy.
ndcl_status conclude(ndcl_stream *stream, const char *function, ndcl_status status);

static inline const device_traits *traits_of(const ndcl_stream *stream)
{
    return &stream->device->physical.traits;
}

#endif
