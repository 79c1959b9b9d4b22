// Device memory. Freed buffers are kept for reuse, since a driver takes 100 us to make one.
#ifndef NDCL_RUNTIME_MEMORY_POOL_H
#define NDCL_RUNTIME_MEMORY_POOL_H

#include "runtime/streams/progress.h"

#include <stdatomic.h>

// Whoever lent a buffer's memory, and is to be told when ndcl has finished with it.
typedef struct {
    void (*give_back)(void *token);
    void *token;
} lender;

typedef struct buffer {
    device_state *device;
    cl_mem memory;
    int64_t bytes;    // Asked for.
    int64_t capacity; // What it counts for in the pool: 0 if it is the caller's.
    char *wrapped;    // Its address, if it is the caller's and lies in the host's memory.
    atomic_int references;

    // These are set only for memory that is the caller's.
    cl_mem parent;  // If it is a sub-buffer,
    int64_t origin; // and where it begins in that.
    bool is_read_only;
    bool is_closed_to_host; // Only kernels may touch it.
    lender lent_by;

    // Who has used it, as in queued_work.
    atomic_uint_fast64_t stream, several;
    atomic_bool is_exposed; // To the application's own queues.
    // What may still have been using it when it was last released.
    queued_work last_work;
    struct buffer *older; // In the pool.
} buffer;

typedef struct {
    buffer *newest;
    int count;
    int64_t bytes;
} buffer_chain;

typedef struct {
    buffer_chain idle;
    // Given back to the driver, which keeps their memory until queued work is done with it.
    buffer_chain draining;
    int64_t idle_limit;
    int64_t used_bytes, peak_bytes;
    int64_t limit; // Of used, idle and draining bytes together.
    uint64_t allocations, reuses;
    uint64_t moment; // See progress.h.
} buffer_pool;

buffer_pool empty_pool(uint64_t device_memory);

ndcl_status check_buffer_size(const device_state *device, int64_t bytes);

// The buffer has one reference, and is ready for work on `stream`. If released buffers that queued
// work still uses fill the limit, this waits for enough of that work.
ndcl_status create_buffer(stream_state *stream, int64_t bytes, buffer **created);

// Must come before any work on `stream` that touches the buffer. Null stands for the application's
// own queues, of which we know nothing, so the buffer will never be reused.
ndcl_status use_buffer(buffer *used, stream_state *stream);

void retain_buffer(buffer *shared);

// Safe while queued work still uses the buffer.
void release_buffer(buffer *shared);

// Gives idle buffers back to the driver, oldest first, until at most `bytes` are left and the pool
// is within its limits.
void trim_pool(device_state *device, int64_t bytes);

// Stops counting the draining buffers whose work has ended.
cl_int refresh_pool(device_state *device);

#endif
