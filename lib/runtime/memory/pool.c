#include "runtime/memory/pool.h"

#include "base/integers.h"
#include "base/os.h"
#include "runtime/memory/memory.h"
#include "runtime/memory/pages.h"
#include "runtime/streams/stream.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    SMALLEST_CAPACITY = 512,
    MAX_IDLE_BUFFERS = 256, // Keeps the search short.
};

static const double POLL_MS = 0.05;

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

// The functions from here to the next rule are called under the device's lock.

static void push(buffer_chain *chain, buffer *added)
{
    added->older = chain->newest;
    chain->newest = added;
    chain->count++;
    chain->bytes += added->capacity;
}

static buffer *unlink_at(buffer_chain *chain, buffer **link)
{
    buffer *removed = *link;
    *link = removed->older;
    chain->count--;
    chain->bytes -= removed->capacity;
    return removed;
}

static void count_as_used(buffer_pool *pool, int64_t capacity)
{
    pool->used_bytes += capacity;
    pool->peak_bytes = larger(pool->peak_bytes, pool->used_bytes);
}

static int64_t room_for_idle(const buffer_pool *pool)
{
    return clamp(pool->limit - pool->used_bytes, 0, pool->idle_limit);
}

static int64_t unclaimed_bytes(const buffer_pool *pool)
{
    return pool->limit - pool->used_bytes - pool->idle.bytes - pool->draining.bytes;
}

// The link to the oldest idle buffer that no work can be using, or null.
static buffer **find_oldest_at_rest(device_state *device)
{
    buffer **oldest = NULL;
    for (buffer **link = &device->pool.idle.newest; *link; link = &(*link)->older) {
        if (!may_be_running(device, &(*link)->last_work, NULL)) oldest = link;
    }
    return oldest;
}

// -------------------------------------------------------------------------------------------------

// Gives its memory back to the driver, which may keep it for queued work.
static void drain(buffer *surplus)
{
    device_state *device = surplus->device;
    clReleaseMemObject(surplus->memory);
    mark_end_of(device, &surplus->last_work); // If this fails, whoever has to wait marks it.

    pthread_mutex_lock(&device->lock);
    device->pool.draining.bytes -= surplus->capacity; // The caller kept it counted meanwhile.
    push(&device->pool.draining, surplus);
    pthread_mutex_unlock(&device->lock);
}

cl_int refresh_pool(device_state *device)
{
    buffer_chain *draining = &device->pool.draining;
    pthread_mutex_lock(&device->lock);
    const cl_int code = poll_marks(device);
    for (buffer **link = &draining->newest; *link;) {
        if (may_be_running(device, &(*link)->last_work, NULL))
            link = &(*link)->older;
        else
            free(unlink_at(draining, link));
    }
    pthread_mutex_unlock(&device->lock);
    return code;
}

void trim_pool(device_state *device, int64_t bytes)
{
    buffer_pool *pool = &device->pool;
    buffer_chain surplus = {0};
    pthread_mutex_lock(&device->lock);
    bytes = smaller(bytes, room_for_idle(pool));
    buffer **link = &pool->idle.newest;
    for (int kept = 0; *link && kept < MAX_IDLE_BUFFERS && (*link)->capacity <= bytes; kept++) {
        bytes -= (*link)->capacity;
        link = &(*link)->older;
    }
    while (*link)
        push(&surplus, unlink_at(&pool->idle, link));
    pool->draining.bytes += surplus.bytes;
    pthread_mutex_unlock(&device->lock);

    while (surplus.newest)
        drain(unlink_at(&surplus, &surplus.newest));
    refresh_pool(device);
}

// A stream runs in order, so its own work on a buffer is no hindrance.
static buffer *take_idle(stream_state *stream, int64_t capacity)
{
    device_state *device = stream->device;
    buffer_pool *pool = &device->pool;
    pthread_mutex_lock(&device->lock);
    buffer **link = &pool->idle.newest;
    while (*link &&
           ((*link)->capacity != capacity || may_be_running(device, &(*link)->last_work, stream)))
        link = &(*link)->older;

    buffer *found = *link ? unlink_at(&pool->idle, link) : NULL;
    if (found) {
        pool->reuses++;
        count_as_used(pool, capacity);
    }
    pthread_mutex_unlock(&device->lock);
    return found;
}

// Counts a new buffer before it is made, so that threads cannot pass the limit together. Near the
// limit its capacity is not rounded up. Nothing is reserved while released buffers are in the way.
static ndcl_status reserve(device_state *device, int64_t bytes, int64_t *capacity, bool *reserved)
{
    buffer_pool *pool = &device->pool;
    pthread_mutex_lock(&device->lock);
    const int64_t used = pool->used_bytes, limit = pool->limit;
    if (*capacity > limit - used) *capacity = larger(bytes, 1);
    *reserved = *capacity <= unclaimed_bytes(pool);
    if (*reserved) {
        pool->allocations++;
        count_as_used(pool, *capacity);
    }
    pthread_mutex_unlock(&device->lock);

    if (*capacity <= limit - used) return NDCL_OK;
    return FAIL(NDCL_ERROR_DEVICE_MEMORY,
                "cannot allocate %" PRId64 " bytes, with %" PRId64
                " in use under a limit of %" PRId64,
                bytes, used, limit);
}

static void cancel_reservation(device_state *device, int64_t capacity)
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

static ndcl_status fill_reservation(device_state *device, int64_t bytes, int64_t capacity,
                                    buffer **created)
{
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

// Frees an idle buffer if one is at rest, and otherwise gives queued work a little time. Any stream
// may be the first to get on, and OpenCL cannot wait for the first of several events.
static ndcl_status make_room(device_state *device)
{
    pthread_mutex_lock(&device->lock);
    buffer **link = find_oldest_at_rest(device);
    buffer *spare = link ? unlink_at(&device->pool.idle, link) : NULL;
    queued_work released = {.stream = SEVERAL_STREAMS};
    const buffer_chain *chains[] = {&device->pool.idle, &device->pool.draining};
    for (int i = 0; i < COUNT_OF(chains); i++) {
        for (const buffer *each = chains[i]->newest; each; each = each->older) {
            released.several |= each->last_work.several;
            if (each->last_work.moment > released.moment) released.moment = each->last_work.moment;
        }
    }
    pthread_mutex_unlock(&device->lock);

    if (spare) {
        clReleaseMemObject(spare->memory);
        free(spare);
        return NDCL_OK;
    }
    TRY(check_cl("wait for memory", mark_end_of(device, &released)));
    os_sleep_ms(POLL_MS);
    return NDCL_OK;
}

// After the pool has had nothing ready.
static ndcl_status obtain_buffer(stream_state *stream, int64_t bytes, int64_t capacity,
                                 buffer **obtained)
{
    device_state *device = stream->device;
    for (;;) {
        TRY(check_cl("look for free memory", refresh_pool(device)));
        *obtained = take_idle(stream, capacity);
        if (*obtained) return NDCL_OK;

        bool reserved;
        TRY(reserve(device, bytes, &capacity, &reserved));
        if (reserved) return fill_reservation(device, bytes, capacity, obtained);
        TRY(make_room(device));
    }
}

ndcl_status check_buffer_size(const device_state *device, int64_t bytes)
{
    const int64_t limit = (int64_t)device->physical.info.max_allocation;
    if (bytes <= limit) return NDCL_OK;
    return FAIL(NDCL_ERROR_DEVICE_MEMORY,
                "an array of %" PRId64 " bytes is over the device's limit of %" PRId64, bytes,
                limit);
}

ndcl_status create_buffer(stream_state *stream, int64_t bytes, buffer **created)
{
    device_state *device = stream->device;
    TRY(check_buffer_size(device, bytes));

    const int64_t capacity = capacity_for(bytes, (int64_t)device->physical.info.max_allocation);
    buffer *taken = take_idle(stream, capacity);
    if (!taken) TRY(obtain_buffer(stream, bytes, capacity, &taken));
    taken->bytes = bytes;
    atomic_init(&taken->references, 1);
    atomic_init(&taken->stream, stream->number);
    atomic_init(&taken->several, stream_bit(stream->number));
    *created = taken;
    return NDCL_OK;
}

// The caller orders its own work between streams, but cannot know of a previous owner's. If any of
// that is left, it is on the stream that took the buffer from the pool.
static ndcl_status outlast_previous_owner(const buffer *used, uint64_t first_user)
{
    device_state *device = used->device;
    pthread_mutex_lock(&device->lock);
    const stream_state *first = find_stream(device, first_user);
    cl_command_queue busy =
        first && may_be_running(device, &used->last_work, NULL) ? first->queue : NULL;
    if (busy) clRetainCommandQueue(busy);
    pthread_mutex_unlock(&device->lock);
    if (!busy) return NDCL_OK;

    const cl_int code = finish_queue(device, busy);
    clReleaseCommandQueue(busy);
    return check_cl("finish the queued work", code);
}

ndcl_status use_buffer(buffer *used, stream_state *stream)
{
    const uint64_t first_user = used->stream;
    if (stream && first_user == stream->number) return NDCL_OK;
    if (first_user != SEVERAL_STREAMS) {
        TRY(outlast_previous_owner(used, first_user));
        used->stream = SEVERAL_STREAMS;
    }
    if (!stream)
        used->is_exposed = true;
    else if (!(used->several & stream_bit(stream->number)))
        used->several |= stream_bit(stream->number);
    return NDCL_OK;
}

void retain_buffer(buffer *shared)
{
    atomic_fetch_add(&shared->references, 1);
}

// The driver lets go of the memory once queued work is done with it. A lender cannot know when.
static void return_to_caller(buffer *unused)
{
    clReleaseMemObject(unused->memory);
    if (unused->lent_by.give_back) {
        drain_streams(unused->device);
        unused->lent_by.give_back(unused->lent_by.token);
    }
    free(unused);
}

static void return_to_pool(buffer *unused)
{
    device_state *device = unused->device;
    buffer_pool *pool = &device->pool;
    pthread_mutex_lock(&device->lock);
    const queued_work work = unused->last_work =
        (queued_work){unused->stream, unused->several, pool->moment};
    pool->used_bytes -= unused->capacity;
    const int64_t room = room_for_idle(pool);
    const bool keeps = !unused->is_exposed && unused->capacity <= room;
    if (keeps)
        push(&pool->idle, unused);
    else
        pool->draining.bytes += unused->capacity;
    const bool overflows = pool->idle.bytes > room || pool->idle.count > MAX_IDLE_BUFFERS;
    pthread_mutex_unlock(&device->lock);

    // One stream has its buffer back at once, so the common call pays for no mark.
    if (!keeps)
        drain(unused);
    else if (work.stream == SEVERAL_STREAMS)
        mark_end_of(device, &work);
    if (overflows || !keeps) trim_pool(device, room);
}

void release_buffer(buffer *shared)
{
    if (atomic_fetch_sub(&shared->references, 1) > 1) return;
    if (shared->capacity)
        return_to_pool(shared);
    else
        return_to_caller(shared);
}
