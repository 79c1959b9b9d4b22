#include "runtime/memory/pool.h"

#include "base/integers.h"
#include "base/os.h"
#include "base/status.h"
#include "runtime/memory/pages.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    SMALLEST_CAPACITY = 512,
    MAX_IDLE_BUFFERS = 256, // Keeps the search short.
};

static const double POLL_MS = 0.05;

buffer_pool empty_pool(device_context *context)
{
    const int64_t memory = (int64_t)context->physical->info.memory;
    return (buffer_pool){context, .limit = memory, .idle_limit = memory / 4};
}

// Eight sizes to each doubling, so that similar requests share buffers and little is wasted.
static int64_t capacity_for(int64_t bytes, int64_t limit)
{
    const int64_t step = larger(power_of_two_below(larger(bytes, 1)) / 8, SMALLEST_CAPACITY);
    return smaller(round_up(larger(bytes, 1), step), limit);
}

// The functions from here to the next rule are called under the context's lock.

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

static bool holds_too_much(const buffer_pool *pool, int64_t bytes)
{
    return pool->idle.bytes > smaller(bytes, room_for_idle(pool)) ||
           pool->idle.count > MAX_IDLE_BUFFERS;
}

// The link to the oldest idle buffer, or to the oldest that no work can be using. Null if none.
static buffer **find_oldest(buffer_pool *pool, bool at_rest)
{
    buffer **oldest = NULL;
    for (buffer **link = &pool->idle.newest; *link; link = &(*link)->older) {
        if (!at_rest || !may_be_running(pool->context, (*link)->last_work, NULL)) oldest = link;
    }
    return oldest;
}

// Gives its memory back to the driver, which may keep it for queued work. The driver may block, so
// this lets go of the lock, and another thread may free `surplus` meanwhile.
static void drain(buffer_pool *pool, buffer *surplus)
{
    cl_mem memory = surplus->memory;
    const queued_work work = surplus->last_work;
    push(&pool->draining, surplus);
    pthread_mutex_unlock(&pool->context->lock);
    clReleaseMemObject(memory);
    mark_end_of(pool->context, work); // If this fails, whoever has to wait marks it.
    pthread_mutex_lock(&pool->context->lock);
}

// -------------------------------------------------------------------------------------------------

// Stops counting the draining buffers whose work has ended.
static cl_int refresh_pool(buffer_pool *pool)
{
    buffer_chain *draining = &pool->draining;
    pthread_mutex_lock(&pool->context->lock);
    const cl_int code = poll_marks(pool->context);
    for (buffer **link = &draining->newest; *link;) {
        if (may_be_running(pool->context, (*link)->last_work, NULL))
            link = &(*link)->older;
        else
            free(unlink_at(draining, link));
    }
    pthread_mutex_unlock(&pool->context->lock);
    return code;
}

void trim_pool(buffer_pool *pool, int64_t bytes)
{
    pthread_mutex_lock(&pool->context->lock);
    while (holds_too_much(pool, bytes))
        drain(pool, unlink_at(&pool->idle, find_oldest(pool, false)));
    pthread_mutex_unlock(&pool->context->lock);
    refresh_pool(pool);
}

ndcl_memory_stats measure_pool(buffer_pool *pool)
{
    refresh_pool(pool);
    pthread_mutex_lock(&pool->context->lock);
    const ndcl_memory_stats stats = {.limit = (uint64_t)pool->limit,
                                     .in_use = (uint64_t)pool->used_bytes,
                                     .peak_in_use = (uint64_t)pool->peak_bytes,
                                     .idle = (uint64_t)pool->idle.bytes,
                                     .allocations = pool->allocations,
                                     .reuses = pool->reuses,
                                     .draining = (uint64_t)pool->draining.bytes};
    pthread_mutex_unlock(&pool->context->lock);
    return stats;
}

void limit_pool(buffer_pool *pool, int64_t bytes)
{
    pthread_mutex_lock(&pool->context->lock);
    pool->limit = bytes;
    pthread_mutex_unlock(&pool->context->lock);
    trim_pool(pool, INT64_MAX);
}

static bool may_mean_full(cl_int code)
{
    return code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_RESOURCES ||
           code == CL_OUT_OF_HOST_MEMORY;
}

bool reclaim_memory_after(buffer_pool *pool, cl_int code)
{
    if (!may_mean_full(code)) return false;

    // The driver frees a buffer only once queued work is done with it.
    trim_pool(pool, 0);
    finish_work(pool->context, ALL_WORK);
    return true;
}

void explain_full_device(buffer_pool *pool, int64_t bytes, cl_int code)
{
    if (!may_mean_full(code)) return;
    const ndcl_memory_stats stats = measure_pool(pool);
    set_message("%s: the device %s no room for %" PRId64 " bytes, with %" PRIu64
                " in use under a limit of %" PRIu64,
                ndcl_last_error(), code == CL_MEM_OBJECT_ALLOCATION_FAILURE ? "has" : "may have",
                bytes, stats.in_use, stats.limit);
}

// A queue runs in order, so its own work on a buffer is no hindrance.
static buffer *take_idle(buffer_pool *pool, const work_queue *queue, int64_t capacity)
{
    pthread_mutex_lock(&pool->context->lock);
    buffer **link = &pool->idle.newest;
    while (*link && ((*link)->capacity != capacity ||
                     may_be_running(pool->context, (*link)->last_work, queue)))
        link = &(*link)->older;

    buffer *found = *link ? unlink_at(&pool->idle, link) : NULL;
    if (found) {
        pool->reuses++;
        count_as_used(pool, capacity);
    }
    pthread_mutex_unlock(&pool->context->lock);
    return found;
}

// Counts a new buffer before it is made, so that threads cannot pass the limit together. Near the
// limit its capacity is not rounded up. Nothing is reserved while released buffers are in the way.
static ndcl_status reserve(buffer_pool *pool, int64_t bytes, int64_t *capacity, bool *reserved)
{
    pthread_mutex_lock(&pool->context->lock);
    const int64_t used = pool->used_bytes, limit = pool->limit;
    if (*capacity > limit - used) *capacity = larger(bytes, 1);
    *reserved = *capacity <= limit - used - pool->idle.bytes - pool->draining.bytes;
    if (*reserved) {
        pool->allocations++;
        count_as_used(pool, *capacity);
    }
    pthread_mutex_unlock(&pool->context->lock);

    if (*capacity <= limit - used) return NDCL_OK;
    return FAIL(NDCL_ERROR_DEVICE_MEMORY,
                "cannot allocate %" PRId64 " bytes, with %" PRId64
                " in use under a limit of %" PRId64,
                bytes, used, limit);
}

static ndcl_status fill_reservation(buffer_pool *pool, int64_t bytes, int64_t capacity,
                                    buffer **created)
{
    buffer *fresh = malloc(sizeof *fresh);
    cl_int code = CL_OUT_OF_HOST_MEMORY;
    if (fresh) {
        cl_mem memory = create_pages(pool->context, (size_t)capacity, &code);
        if (reclaim_memory_after(pool, code))
            memory = create_pages(pool->context, (size_t)capacity, &code);
        *fresh = (buffer){pool, memory, .capacity = capacity};
    }
    if (!code) {
        *created = fresh;
        return NDCL_OK;
    }
    free(fresh);
    pthread_mutex_lock(&pool->context->lock);
    pool->used_bytes -= capacity;
    pthread_mutex_unlock(&pool->context->lock);
    return memory_failure(pool, "allocate", bytes, code);
}

// Frees an idle buffer if one is at rest, and otherwise gives queued work a little time. Any queue
// may be the first to get on, and OpenCL cannot wait for the first of several events.
static ndcl_status make_room(buffer_pool *pool)
{
    pthread_mutex_lock(&pool->context->lock);
    buffer **link = find_oldest(pool, true);
    if (link) drain(pool, unlink_at(&pool->idle, link));
    queued_work released = {.queue = SEVERAL_QUEUES};
    const buffer_chain *chains[] = {&pool->idle, &pool->draining, NULL};
    for (int i = 0; chains[i]; i++) {
        for (const buffer *each = chains[i]->newest; each; each = each->older) {
            released.several |= each->last_work.several;
            if (each->last_work.moment > released.moment) released.moment = each->last_work.moment;
        }
    }
    pthread_mutex_unlock(&pool->context->lock);

    if (link) return NDCL_OK;
    TRY(check_cl("wait for memory", mark_end_of(pool->context, released)));
    os_sleep_ms(POLL_MS);
    return NDCL_OK;
}

// After the pool has had nothing ready.
static ndcl_status obtain_buffer(buffer_pool *pool, const work_queue *queue, int64_t bytes,
                                 int64_t capacity, buffer **obtained)
{
    for (;;) {
        TRY(check_cl("look for free memory", refresh_pool(pool)));
        *obtained = take_idle(pool, queue, capacity);
        if (*obtained) return NDCL_OK;

        bool reserved;
        TRY(reserve(pool, bytes, &capacity, &reserved));
        if (reserved) return fill_reservation(pool, bytes, capacity, obtained);
        TRY(make_room(pool));
    }
}

ndcl_status check_buffer_size(const buffer_pool *pool, int64_t bytes)
{
    const int64_t limit = (int64_t)pool->context->physical->info.max_allocation;
    if (bytes <= limit) return NDCL_OK;
    return FAIL(NDCL_ERROR_DEVICE_MEMORY,
                "an array of %" PRId64 " bytes is over the device's limit of %" PRId64, bytes,
                limit);
}

ndcl_status create_buffer(buffer_pool *pool, const work_queue *queue, int64_t bytes,
                          buffer **created)
{
    TRY(check_buffer_size(pool, bytes));

    const int64_t capacity =
        capacity_for(bytes, (int64_t)pool->context->physical->info.max_allocation);
    buffer *taken = take_idle(pool, queue, capacity);
    if (!taken) TRY(obtain_buffer(pool, queue, bytes, capacity, &taken));
    taken->bytes = bytes;
    atomic_init(&taken->references, 1);
    atomic_init(&taken->queue, queue->number);
    atomic_init(&taken->several, queue_bit(queue));
    *created = taken;
    return NDCL_OK;
}

ndcl_status create_promise(buffer_pool *pool, const work_queue *queue, int64_t bytes,
                           buffer **created)
{
    if (!(*created = malloc(sizeof **created))) return OUT_OF_HOST_MEMORY();
    **created = (buffer){pool, .bytes = bytes, .references = 1, .queue = queue->number,
                         .several = queue_bit(queue)};
    return NDCL_OK;
}

void keep_promise(buffer *promise, buffer *donor)
{
    promise->memory = donor->memory;
    promise->capacity = donor->capacity;
    promise->last_work = donor->last_work;
    donor->memory = NULL;
    donor->capacity = 0;
}

ndcl_status use_buffer(buffer *used, const work_queue *queue)
{
    const uint64_t first_user = used->queue;
    if (queue && first_user == queue->number) return NDCL_OK;
    if (first_user != SEVERAL_QUEUES) {
        // The caller orders its own work between queues, but cannot know of a previous owner's.
        TRY(check_cl("finish the queued work", finish_work(used->pool->context, used->last_work)));
        used->queue = SEVERAL_QUEUES;
    }
    if (!queue)
        used->is_exposed = true;
    else if (!(used->several & queue_bit(queue)))
        used->several |= queue_bit(queue);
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
        finish_work(unused->pool->context, ALL_WORK);
        unused->lent_by.give_back(unused->lent_by.token);
    }
    free(unused);
}

static void return_to_pool(buffer *unused)
{
    buffer_pool *pool = unused->pool;
    pthread_mutex_lock(&pool->context->lock);
    const queued_work work = unused->last_work =
        (queued_work){unused->queue, unused->several, pool->context->moment};
    pool->used_bytes -= unused->capacity;
    const bool keeps = !unused->is_exposed && unused->capacity <= room_for_idle(pool);
    if (keeps)
        push(&pool->idle, unused);
    else
        drain(pool, unused);
    const bool overflows = holds_too_much(pool, INT64_MAX);
    pthread_mutex_unlock(&pool->context->lock);

    // One queue has its buffer back at once, so the common call pays for no mark.
    if (keeps && work.queue == SEVERAL_QUEUES) mark_end_of(pool->context, work);
    if (overflows || !keeps) trim_pool(pool, INT64_MAX);
}

void release_buffer(buffer *shared)
{
    if (atomic_fetch_sub(&shared->references, 1) > 1) return;
    if (shared->capacity)
        return_to_pool(shared);
    else if (shared->memory)
        return_to_caller(shared);
    else
        free(shared);
}
