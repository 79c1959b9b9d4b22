#include "runtime/memory/memory.h"

#include "base/sized.h"
#include "runtime/streams/stream.h"

#include <inttypes.h>

static bool may_mean_full(cl_int code)
{
    return code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_RESOURCES ||
           code == CL_OUT_OF_HOST_MEMORY;
}

bool reclaim_memory_after(device_state *device, cl_int code)
{
    if (!may_mean_full(code)) return false;

    // The driver frees a buffer only once queued work is done with it.
    trim_pool(device, 0);
    drain_streams(device);
    return true;
}

static ndcl_memory_stats read_stats(device_state *device)
{
    const buffer_pool *pool = &device->pool;
    refresh_pool(device);
    pthread_mutex_lock(&device->lock);
    ndcl_memory_stats stats = {.limit = (uint64_t)pool->limit,
                               .in_use = (uint64_t)pool->used_bytes,
                               .peak_in_use = (uint64_t)pool->peak_bytes,
                               .idle = (uint64_t)pool->idle.bytes,
                               .allocations = pool->allocations,
                               .reuses = pool->reuses,
                               .draining = (uint64_t)pool->draining.bytes};
    for (const pinned_block *block = device->pinned; block; block = block->next)
        stats.pinned += block->bytes;
    pthread_mutex_unlock(&device->lock);
    return stats;
}

void explain_full_device(device_state *device, int64_t bytes, cl_int code)
{
    if (!may_mean_full(code)) return;
    const ndcl_memory_stats stats = read_stats(device);
    set_message("%s: the device %s no room for %" PRId64 " bytes, with %" PRIu64
                " in use under a limit of %" PRIu64,
                ndcl_last_error(), code == CL_MEM_OBJECT_ALLOCATION_FAILURE ? "has" : "may have",
                bytes, stats.in_use, stats.limit);
}

ndcl_status ndcl_get_memory_stats(ndcl_device *device, ndcl_memory_stats *stats)
{
    device_state *self;
    TRY(blame(__func__, resolve_device(device, &self)));
    const ndcl_memory_stats ours = read_stats(self);
    return blame(__func__, write_sized("stats", stats, &ours, sizeof ours));
}

static int64_t saturate(uint64_t bytes)
{
    return bytes > INT64_MAX ? INT64_MAX : (int64_t)bytes;
}

ndcl_status ndcl_set_memory_limit(ndcl_device *device, uint64_t bytes)
{
    device_state *self;
    TRY(blame(__func__, resolve_device(device, &self)));
    pthread_mutex_lock(&self->lock);
    self->pool.limit = saturate(bytes ? bytes : self->physical.info.memory);
    pthread_mutex_unlock(&self->lock);
    trim_pool(self, INT64_MAX);
    return NDCL_OK;
}

ndcl_status ndcl_trim_memory(ndcl_device *device, uint64_t idle_bytes)
{
    device_state *self;
    TRY(blame(__func__, resolve_device(device, &self)));
    trim_pool(self, saturate(idle_bytes));
    return NDCL_OK;
}
