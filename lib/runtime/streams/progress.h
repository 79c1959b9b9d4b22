// How far each stream is known to have got, so that the pool can tell when a buffer is free.
//
// A device counts moments. A wait, or a mark put in a queue, begins at a new moment, and its end
// shows that all work queued on that stream at earlier moments has finished.
#ifndef NDCL_RUNTIME_STREAMS_PROGRESS_H
#define NDCL_RUNTIME_STREAMS_PROGRESS_H

#include "runtime/handles.h"

#include <CL/cl.h>

enum { MAX_MARKS = 32 };

// One for each stream, guarded by the device's lock.
typedef struct {
    uint64_t finished_before; // A moment.
    int mark_count;
    struct {
        cl_event event;
        uint64_t moment;
    } marks[MAX_MARKS]; // Those not yet seen to end, oldest first.
} stream_progress;

#define SEVERAL_STREAMS UINT64_MAX

// The work that some streams had queued by a moment.
typedef struct {
    uint64_t stream;  // The number of the one stream, or SEVERAL_STREAMS.
    uint64_t several; // Then the stream_bit of each.
    uint64_t moment;
} queued_work;

// Streams that share a bit are taken for each other, which can only delay a buffer's reuse.
static inline uint64_t stream_bit(uint64_t stream)
{
    return (uint64_t)1 << stream % 64;
}

// Makes sure that poll_marks will come to see the end of the work. It does not wait.
cl_int mark_end_of(device_state *device, const queued_work *work);

// The caller of the rest holds the device's lock.

// Whether any of the work may be unfinished, on a stream other than `except`, which may be null.
bool may_be_running(const device_state *device, const queued_work *work,
                    const stream_state *except);

// Takes note of the marks that have ended.
cl_int poll_marks(device_state *device);

void note_finished(stream_progress *progress, uint64_t before);

#endif
