// Device memory. Freed buffers are kept for reuse, since a driver takes 100 us to make one.
#pragma once

#include "device/errors.h"
#include "runtime/context.h"

// Whoever lent a buffer's memory, and is to be told when ndcl has finished with it.
typedef struct {
    void (*give_back)(void *token);
    void *token;
} lender;

// How many calls that scopes hold back are still to read some memory, and to write it.
typedef struct {
    atomic_int reads, writes;
} held_uses;

typedef struct buffer {
    struct buffer_pool *pool;
    cl_mem memory;    // Null in a promise: a buffer whose elements are yet to be computed.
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
    atomic_uint_fast64_t queue, several;
    atomic_bool is_exposed; // The application can reach its memory without ndcl.
    held_uses held;
    struct held_call *maker; // The call that is to keep a promise.
    // What may still have been using it when it was last released.
    queued_work last_work;
    struct buffer *older; // In the pool.
} buffer;

typedef struct {
    buffer *newest;
    int count;
    int64_t bytes;
} buffer_chain;

typedef struct buffer_pool {
    device_context *context; // Its lock guards the rest.
    buffer_chain idle;
    // Given back to the driver, which keeps their memory until queued work is done with it.
    buffer_chain draining;
    int64_t idle_limit;
    int64_t used_bytes, peak_bytes;
    int64_t limit; // Of used, idle and draining bytes together.
    uint64_t allocations, reuses;
    held_uses held_exposed; // Exposed buffers may share memory, so they are counted as one.
} buffer_pool;

static inline held_uses *held_uses_of(buffer *used)
{
    return used->is_exposed ? &used->pool->held_exposed : &used->held;
}

buffer_pool empty_pool(device_context *context);

ndcl_status check_buffer_size(const buffer_pool *pool, int64_t bytes);

// The buffer has one reference, and is ready for work on `queue`. If released buffers that queued
// work still uses fill the limit, this waits for enough of that work.
ndcl_status create_buffer(buffer_pool *pool, const work_queue *queue, int64_t bytes,
                          buffer **created);

// As create_buffer, but the buffer has no memory yet.
ndcl_status create_promise(buffer_pool *pool, const work_queue *queue, int64_t bytes,
                           buffer **created);

// Gives it the memory of a buffer of the same size and queue, which is left with none.
void keep_promise(buffer *promise, buffer *donor);

// Must come before any work on `queue` that touches the buffer. Null stands for the application's
// own queues, of which we know nothing, so the buffer will never be reused.
ndcl_status use_buffer(buffer *used, const work_queue *queue);

void retain_buffer(buffer *shared);

// Safe while queued work still uses the buffer.
void release_buffer(buffer *shared);

// Gives idle buffers back to the driver, oldest first, until at most `bytes` are left and the pool
// is within its limits.
void trim_pool(buffer_pool *pool, int64_t bytes);

void limit_pool(buffer_pool *pool, int64_t bytes);

// All but `pinned`.
ndcl_memory_stats measure_pool(buffer_pool *pool);

// Drivers allocate lazily, so any call that touches a buffer may find the device full. If `code`
// may mean that, gives back all that we can spare and returns true: the call deserves a second try.
bool reclaim_memory_after(buffer_pool *pool, cl_int code);

// Adds the figures to the message, if `code` may mean that there was no room for `bytes`.
void explain_full_device(buffer_pool *pool, int64_t bytes, cl_int code);

// As driver_failure, with those figures.
static inline ndcl_status memory_failure(buffer_pool *pool, const char *action, int64_t bytes,
                                         cl_int code)
{
    const ndcl_status status = driver_failure(action, code);
    explain_full_device(pool, bytes, code);
    return status;
}
