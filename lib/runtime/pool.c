#include "runtime/pool.h"

#include "base/integers.h"
#include "runtime/memory.h"
#include "runtime/pages.h"
#include "runtime/stream.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    SMALLEST_CAPACITY = 512,
    MAX_IDLE_BUFFERS = 256, // Keeps the search short.
};

buffer_pool empty_pool(uint64_t device_memory)
{
    return (buffer_pool){.limit = (int64_t)device_memory,
                         .idle_limit = (int64_t)(device_memory / 4)};
}

// Eight sizes to each doubling, so that similar requests share buffers and little is wasted.
static int64_t capacity_for(int64_t bytes, int64_t limit)
{
    const int64_t step = larger(power_of_two_below(larger(bytes, 1)) / 8, SMALLEST_CAPACITY);
    return smaller(round_up(larger(bytes, 1), step), limit);
}

static bool may_be_busy(const buffer *idle)
{
    const ndcl_stream *stream = find_stream(idle->device, idle->stream);
    return stream && stream->last_wait_ended <= idle->freed_after_wait;
}

// These two are called under the device's lock.
static void count_as_used(buffer_pool *pool, int64_t capacity)
{
    pool->used_bytes += capacity;
    pool->peak_bytes = larger(pool->peak_bytes, pool->used_bytes);
}

static int64_t room_for_idle(const buffer_pool *pool)
{
    return clamp(pool->limit - pool->used_bytes, 0, pool->idle_limit);
}

// A stream runs in order, so it may reuse its own buffers at once. Others must know them finished.
static buffer *take_idle(ndcl_stream *stream, int64_t capacity)
{
    buffer_pool *pool = &stream->device->pool;
    pthread_mutex_lock(&stream->device->lock);
    buffer **link = &pool->newest;
    while (*link && ((*link)->capacity != capacity ||
                     ((*link)->stream != stream->number && may_be_busy(*link))))
        link = &(*link)->older;

    buffer *found = *link;
    if (found) {
        *link = found->older;
        pool->count--;
        pool->idle_bytes -= capacity;
        pool->reuses++;
        count_as_used(pool, capacity);
        found->inherited = may_be_busy(found);
    }
    pthread_mutex_unlock(&stream->device->lock);
    return found;
}

// Counts a new buffer before it is made, so that threads cannot pass the limit together. Near the
// limit its capacity is not rounded up.
static ndcl_status reserve(ndcl_device *device, int64_t bytes, int64_t *capacity)
{
    buffer_pool *pool = &device->pool;
    pthread_mutex_lock(&device->lock);
    const int64_t used = pool->used_bytes, limit = pool->limit;
    if (*capacity > limit - used) *capacity = larger(bytes, 1);
    const bool fits = *capacity <= limit - used;
    if (fits) {
        pool->allocations++;
        count_as_used(pool, *capacity);
    }
    pthread_mutex_unlock(&device->lock);

    if (fits) return NDCL_OK;
    return FAIL(NDCL_ERROR_DEVICE_MEMORY,
                "cannot allocate %" PRId64 " bytes, with %" PRId64
                " in use under a limit of %" PRId64,
                bytes, used, limit);
}

static void cancel_reservation(ndcl_device *device, int64_t capacity)
{
    pthread_mutex_lock(&device->lock);
    device->pool.used_bytes -= capacity;
    pthread_mutex_unlock(&device->lock);
}

static cl_int create_memory(buffer *fresh)
{
    cl_int code;
    fresh->memory = create_pages(fresh->device, (size_t)fresh->capacity, &code);
    return code;
}

static ndcl_status allocate_buffer(ndcl_device *device, int64_t bytes, int64_t capacity,
                                   buffer **created)
{
    TRY(reserve(device, bytes, &capacity));
    trim_pool(device, INT64_MAX);

    buffer *fresh = malloc(sizeof *fresh);
    cl_int code = CL_OUT_OF_HOST_MEMORY;
    if (fresh) {
        *fresh = (buffer){.device = device, .capacity = capacity};
        code = create_memory(fresh);
        if (reclaim_memory_after(device, code)) code = create_memory(fresh);
    }
    if (!code) {
        *created = fresh;
        return NDCL_OK;
    }
    free(fresh);
    cancel_reservation(device, capacity);
    return memory_failure(device, "allocate", bytes, code);
}

ndcl_status check_buffer_size(const ndcl_device *device, int64_t bytes)
{
    const int64_t limit = (int64_t)device->physical.info.max_allocation;
    if (bytes <= limit) return NDCL_OK;
    return FAIL(NDCL_ERROR_DEVICE_MEMORY,
                "an array of %" PRId64 " bytes is over the device's limit of %" PRId64, bytes,
                limit);
}

ndcl_status create_buffer(ndcl_stream *stream, int64_t bytes, buffer **created)
{
    ndcl_device *device = stream->device;
    TRY(check_buffer_size(device, bytes));

    const int64_t capacity = capacity_for(bytes, (int64_t)device->physical.info.max_allocation);
    buffer *taken = take_idle(stream, capacity);
    if (!taken) TRY(allocate_buffer(device, bytes, capacity, &taken));
    taken->bytes = bytes;
    taken->references = 1;
    taken->stream = stream->number;
    *created = taken;
    return NDCL_OK;
}

// The caller orders its own work between streams, but cannot know of a previous owner's.
ndcl_status use_buffer(buffer *used, ndcl_stream *stream)
{
    const uint64_t first_user = used->stream;
    if ((stream && first_user == stream->number) || first_user == SEVERAL_STREAMS) return NDCL_OK;

    pthread_mutex_lock(&used->device->lock);
    const ndcl_stream *first = find_stream(used->device, first_user);
    cl_command_queue busy = used->inherited && may_be_busy(used) ? first->queue : NULL;
    if (busy) clRetainCommandQueue(busy);
    pthread_mutex_unlock(&used->device->lock);

    if (busy) {
        const cl_int code = finish_queue(used->device, busy);
        clReleaseCommandQueue(busy);
        TRY(check_cl("finish the queued work", code));
    }
    used->stream = SEVERAL_STREAMS;
    return NDCL_OK;
}

void retain_buffer(buffer *shared)
{
    atomic_fetch_add(&shared->references, 1);
}

// The driver frees the memory once queued work is done with it. A lender cannot know when that is.
static void destroy_buffer(buffer *unused)
{
    clReleaseMemObject(unused->memory);
    if (unused->lent_by.give_back) {
        drain_streams(unused->device);
        unused->lent_by.give_back(unused->lent_by.token);
    }
    free(unused);
}

void release_buffer(buffer *shared)
{
    if (atomic_fetch_sub(&shared->references, 1) > 1) return;

    ndcl_device *device = shared->device;
    buffer_pool *pool = &device->pool;
    pthread_mutex_lock(&device->lock);
    pool->used_bytes -= shared->capacity;
    const int64_t limit = room_for_idle(pool);
    const bool keeps = shared->stream != SEVERAL_STREAMS && shared->capacity <= limit;
    if (keeps) {
        const ndcl_stream *stream = find_stream(device, shared->stream);
        shared->freed_after_wait = stream ? stream->waits_begun : 0;
        shared->older = pool->newest;
        pool->newest = shared;
        pool->count++;
        pool->idle_bytes += shared->capacity;
    }
    const bool overflows = pool->idle_bytes > limit || pool->count > MAX_IDLE_BUFFERS;
    pthread_mutex_unlock(&device->lock);

    if (!keeps) destroy_buffer(shared);
    if (overflows) trim_pool(device, limit);
}

void trim_pool(ndcl_device *device, int64_t bytes)
{
    buffer_pool *pool = &device->pool;
    pthread_mutex_lock(&device->lock);
    bytes = smaller(bytes, room_for_idle(pool));
    pool->count = 0;
    pool->idle_bytes = 0;
    buffer **link = &pool->newest;
    for (; *link && pool->count < MAX_IDLE_BUFFERS && pool->idle_bytes + (*link)->capacity <= bytes;
         link = &(*link)->older) {
        pool->count++;
        pool->idle_bytes += (*link)->capacity;
    }
    buffer *surplus = *link;
    *link = NULL;
    pthread_mutex_unlock(&device->lock);

    for (buffer *older; surplus; surplus = older) {
        older = surplus->older;
        destroy_buffer(surplus);
    }
}
