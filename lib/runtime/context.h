// An OpenCL context, its queues, and how far each is known to have got.
//
// A context counts moments. A wait, or a mark put in a queue, begins at a new moment, and its end
// shows that all work put in that queue at earlier moments has finished.
#pragma once

#include "device/discovery.h"

#include <pthread.h>
#include <stdatomic.h>

// The host may be FREE_COMMANDS ahead of a queue, and waits before it is twice as many. A driver
// keeps up to 2 KB for each.
enum { FREE_COMMANDS = 4096, MAX_MARKS = 32 };

typedef struct {
    cl_context id;
    const physical_device *physical;
    atomic_int wrap_grain; // Buffers over the host's memory span multiples of it. Zero until known.

    // Guards the rest. The pool shares it, so that one lock finds a buffer that no work is using.
    pthread_mutex_t lock;
    struct work_queue *queues; // From the newest to the oldest.
    uint64_t queues_opened, moment;
} device_context;

typedef struct work_queue {
    device_context *context;
    cl_command_queue id;
    uint64_t number;             // From 1. Unlike an address, it is never used again.
    atomic_uint commands;        // Queued since the last wait.
    _Atomic(cl_event) milestone; // Ends with the last whole batch of FREE_COMMANDS.

    // Guarded by the context's lock.
    struct work_queue *next;
    uint64_t finished_before; // A moment.
    int mark_count;
    struct {
        cl_event event;
        uint64_t moment;
    } marks[MAX_MARKS]; // Those not yet seen to end, oldest first.
} work_queue;

#define SEVERAL_QUEUES UINT64_MAX

// The work that some queues had been given by a moment.
typedef struct {
    uint64_t queue;   // The number of the one queue, or SEVERAL_QUEUES.
    uint64_t several; // Then the queue_bit of each.
    uint64_t moment;
} queued_work;

#define ALL_WORK ((queued_work){SEVERAL_QUEUES, UINT64_MAX, UINT64_MAX})

// Queues that share a bit are taken for each other, which can only delay a buffer's reuse.
static inline uint64_t queue_bit(const work_queue *queue)
{
    return (uint64_t)1 << queue->number % 64;
}

// Takes a reference to `id`, which must run in order.
void open_queue(work_queue *queue, device_context *context, cl_command_queue id);

// Waits for its work first.
void close_queue(work_queue *queue);

// In place of clFinish.
cl_int finish_queue(const device_context *context, cl_command_queue id);

// The same, and takes note that the work has ended.
ndcl_status await_queue(work_queue *queue);

// Follows each command that is queued without a wait, and waits if the host is far ahead.
void pace_queue(work_queue *queue);

// Waits for each queue that may still be running the work, even after one has failed.
cl_int finish_work(device_context *context, queued_work work);

// Makes sure that poll_marks will come to see the end of the work. It does not wait.
cl_int mark_end_of(device_context *context, queued_work work);

// The caller of the rest holds the context's lock.

// Whether any of the work may be unfinished, on a queue other than `except`, which may be null.
bool may_be_running(const device_context *context, queued_work work, const work_queue *except);

// Takes note of the marks that have ended.
cl_int poll_marks(device_context *context);
