#include "runtime/pool.h"

#include "base/integers.h"
#include "device/errors.h"
#include "runtime/stream.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    SMALLEST_CAPACITY = 512,
    MAX_IDLE_BUFFERS = 256, // Keeps the search short.
};

buffer_pool empty_pool(uint64_t device_memory)
{
    return (buffer_pool){.idle_limit = (int64_t)(device_memory / 4)};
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
        found->inherited = may_be_busy(found);
    }
    pthread_mutex_unlock(&stream->device->lock);
    return found;
}

static ndcl_status allocate_buffer(ndcl_device *device, int64_t capacity, buffer **created)
{
    buffer *fresh = calloc(1, sizeof *fresh);
    if (!fresh) return OUT_OF_HOST_MEMORY();

    cl_int code;
    fresh->device = device;
    fresh->capacity = capacity;
    fresh->memory = clCreateBuffer(device->context, 0, (size_t)capacity, NULL, &code);
    if (code != CL_SUCCESS) {
        free(fresh);
        return driver_failure("allocate device memory", code);
    }
    *created = fresh;
    return NDCL_OK;
}

ndcl_status create_buffer(ndcl_stream *stream, int64_t bytes, buffer **created)
{
    const int64_t limit = (int64_t)stream->device->physical.info.max_allocation;
    if (bytes > limit)
        return FAIL(NDCL_ERROR_DEVICE_MEMORY,
                    "an array of %" PRId64 " bytes is over the device's limit of %" PRId64, bytes,
                    limit);

    const int64_t capacity = capacity_for(bytes, limit);
    *created = take_idle(stream, capacity);
    if (!*created) TRY(allocate_buffer(stream->device, capacity, created));
    (*created)->bytes = bytes;
    (*created)->references = 1;
    (*created)->stream = stream->number;
    return NDCL_OK;
}

// The caller orders its own work between streams, but cannot know of a previous owner's.
ndcl_status use_buffer(buffer *used, ndcl_stream *stream)
{
    const uint64_t first_user = used->stream;
    if (first_user == stream->number || first_user == SEVERAL_STREAMS) return NDCL_OK;

    pthread_mutex_lock(&used->device->lock);
    const ndcl_stream *first = find_stream(used->device, first_user);
    cl_command_queue busy = used->inherited && may_be_busy(used) ? first->queue : NULL;
    if (busy) clRetainCommandQueue(busy);
    pthread_mutex_unlock(&used->device->lock);

    if (busy) {
        const cl_int code = clFinish(busy);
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

// The driver frees the memory once queued work is done with it.
static void destroy_buffer(buffer *unused)
{
    clReleaseMemObject(unused->memory);
    free(unused);
}

void release_buffer(buffer *shared)
{
    if (atomic_fetch_sub(&shared->references, 1) > 1) return;

    ndcl_device *device = shared->device;
    buffer_pool *pool = &device->pool;
    pthread_mutex_lock(&device->lock);
    const int64_t limit = pool->idle_limit;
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
