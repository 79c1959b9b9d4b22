// Device memory. Freed buffers are kept for reuse, since a driver takes 100 us to make one.
#ifndef NDCL_RUNTIME_POOL_H
#define NDCL_RUNTIME_POOL_H

#include <CL/cl.h>
#include <ndcl.h>
#include <stdatomic.h>

// Whoever lent a buffer's memory, and is to be told when ndcl has finished with it.
typedef struct {
    void (*give_back)(void *token);
    void *token;
} lender;

typedef struct buffer {
    ndcl_device *device;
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

    // The number of the one stream that has used it, or SEVERAL_STREAMS.
    atomic_uint_fast64_t stream;
    // Whether it came out of the pool while that stream may still have been using it.
    bool inherited;
    uint64_t freed_after_wait; // How many waits that stream had begun when it was freed.
    struct buffer *older;      // In the pool.
} buffer;

#define SEVERAL_STREAMS UINT64_MAX

typedef struct {
    buffer *newest;
    int count;
    int64_t idle_bytes;
    int64_t idle_limit;
    int64_t used_bytes, peak_bytes;
    int64_t limit; // Of used and idle bytes together.
    uint64_t allocations, reuses;
} buffer_pool;

buffer_pool empty_pool(uint64_t device_memory);

ndcl_status check_buffer_size(const ndcl_device *device, int64_t bytes);

// The buffer has one reference, and is ready for work on `stream`.
ndcl_status create_buffer(ndcl_stream *stream, int64_t bytes, buffer **created);

// Must come before any work on `stream` that touches the buffer. Null stands for the application's
// own queues, of which we know nothing, so the buffer will never be reused.
ndcl_status use_buffer(buffer *used, ndcl_stream *stream);

void retain_buffer(buffer *shared);

// Safe while queued work still uses the buffer.
void release_buffer(buffer *shared);

// Gives idle buffers back to the driver, oldest first, until at most `bytes` are left and the pool
// is within its limits.
void trim_pool(ndcl_device *device, int64_t bytes);

#endif
