#include "runtime/device.h"

#include "base/sized.h"
#include "runtime/streams/scope.h"

ndcl_status resolve_device(const ndcl_device *handle, device_state **device)
{
    *device = find_object(HANDLE_DEVICE, handle);
    return *device ? NDCL_OK : explain_stale(HANDLE_DEVICE, "device", handle);
}

ndcl_status ndcl_get_device_info(const ndcl_device *device, ndcl_device_info *info)
{
    device_state *self;
    TRY(blame(__func__, resolve_device(device, &self)));
    return blame(__func__, write_sized("info", info, &self->physical.info, sizeof *info));
}

ndcl_status ndcl_get_counters(ndcl_device *device, ndcl_counters *counters)
{
    device_state *self;
    TRY(blame(__func__, resolve_device(device, &self)));
    ndcl_counters totals = {0};
    count_programs(self->programs, &totals);
    totals.launches = atomic_load(&self->launches);
    return blame(__func__, write_sized("counters", counters, &totals, sizeof totals));
}

ndcl_status ndcl_get_memory_stats(ndcl_device *device, ndcl_memory_stats *stats)
{
    device_state *self;
    TRY(blame(__func__, resolve_device(device, &self)));
    ndcl_memory_stats ours = measure_pool(&self->pool);
    ours.pinned = self->pinned.bytes;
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
    limit_pool(&self->pool, saturate(bytes ? bytes : self->physical.info.memory));
    return NDCL_OK;
}

ndcl_status ndcl_trim_memory(ndcl_device *device, uint64_t idle_bytes)
{
    device_state *self;
    TRY(blame(__func__, resolve_device(device, &self)));
    trim_pool(&self->pool, saturate(idle_bytes));
    return NDCL_OK;
}

ndcl_status ndcl_allocate_pinned(ndcl_device *device, void **data, size_t bytes)
{
    device_state *self;
    TRY(blame(__func__, resolve_device(device, &self)));
    TRY(blame(__func__, check_pointer("data", (const void *)data)));
    return blame(__func__, allocate_pinned(&self->pinned, bytes, data));
}

ndcl_status ndcl_free_pinned(ndcl_device *device, void *data)
{
    device_state *self;
    TRY(blame(__func__, resolve_device(device, &self)));
    // A call that is held back may read the block through a wrap.
    if (data && self->scopes) TRY(blame(__func__, scopes.catch_up_all(self, FOR_DOWNLOAD)));
    return blame(__func__, free_pinned(&self->pinned, data));
}
