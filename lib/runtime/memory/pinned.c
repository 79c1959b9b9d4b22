#include "runtime/memory/pinned.h"

#include "device/errors.h"
#include "runtime/streams/stream.h"

#include <inttypes.h>
#include <stdlib.h>

static cl_int map_block(device_state *device, pinned_block *block)
{
    cl_int code;
    block->queue = clCreateCommandQueue(device->context, device->physical.id, 0, &code);
    if (code) return code;

    block->data =
        clEnqueueMapBuffer(block->queue, block->memory, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                           block->bytes, 0, NULL, NULL, &code);
    return code;
}

static void destroy_block(pinned_block *block)
{
    if (block->data) {
        clEnqueueUnmapMemObject(block->queue, block->memory, block->data, 0, NULL, NULL);
        clFinish(block->queue);
    }
    if (block->queue) clReleaseCommandQueue(block->queue);
    if (block->memory) clReleaseMemObject(block->memory);
    free(block);
}

ndcl_status allocate_pinned(device_state *device, size_t bytes, void **data)
{
    const uint64_t limit = device->physical.info.max_allocation;
    if (bytes > limit)
        return FAIL(NDCL_ERROR_HOST_MEMORY,
                    "cannot pin %zu bytes: the device's limit for one block is %" PRIu64, bytes,
                    limit);

    pinned_block *block = calloc(1, sizeof *block);
    if (!block) return OUT_OF_HOST_MEMORY();

    cl_int code;
    block->bytes = bytes ? bytes : 1;
    const cl_mem_flags flags =
        pinning_flags(&device->physical) | size_flags(&device->physical, bytes);
    block->memory = clCreateBuffer(device->context, flags, block->bytes, NULL, &code);
    if (!code) code = map_block(device, block);
    if (code) {
        destroy_block(block);
        return driver_failure("pin host memory", code);
    }

    *data = block->data;
    pthread_mutex_lock(&device->lock);
    block->next = device->pinned;
    device->pinned = block;
    pthread_mutex_unlock(&device->lock);
    return NDCL_OK;
}

// The link to the block that holds `data`, else the list's last. The caller holds the lock.
static pinned_block **find_block(device_state *device, const void *data)
{
    pinned_block **link = &device->pinned;
    while (*link && (uintptr_t)data - (uintptr_t)(*link)->data >= (*link)->bytes)
        link = &(*link)->next;
    return link;
}

bool is_pinned(device_state *device, const void *data)
{
    pthread_mutex_lock(&device->lock);
    const bool found = *find_block(device, data);
    pthread_mutex_unlock(&device->lock);
    return found;
}

static ndcl_status free_pinned(device_state *device, void *data)
{
    if (!data) return NDCL_OK;

    pthread_mutex_lock(&device->lock);
    pinned_block **link = find_block(device, data);
    pinned_block *block = *link && (*link)->data == data ? *link : NULL;
    if (block) *link = block->next;
    pthread_mutex_unlock(&device->lock);
    if (!block)
        return FAIL(NDCL_ERROR_ARGUMENT,
                    "%p did not come from ndcl_allocate_pinned on this device, or was freed", data);

    drain_streams(device);
    destroy_block(block);
    return NDCL_OK;
}

void free_all_pinned(device_state *device)
{
    for (pinned_block *next; device->pinned; device->pinned = next) {
        next = device->pinned->next;
        destroy_block(device->pinned);
    }
}

ndcl_status ndcl_allocate_pinned(ndcl_device *device, void **data, size_t bytes)
{
    device_state *self;
    TRY(blame(__func__, resolve_device(device, &self)));
    TRY(blame(__func__, check_pointer("data", (const void *)data)));
    return blame(__func__, allocate_pinned(self, bytes, data));
}

ndcl_status ndcl_free_pinned(ndcl_device *device, void *data)
{
    device_state *self;
    TRY(blame(__func__, resolve_device(device, &self)));
    return blame(__func__, free_pinned(self, data));
}
