#include "runtime/memory/pinned.h"

#include "base/status.h"
#include "device/errors.h"

#include <inttypes.h>
#include <stdlib.h>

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

ndcl_status allocate_pinned(pinned_memory *pinned, size_t bytes, void **data)
{
    const device_context *context = pinned->context;
    const uint64_t limit = context->physical->info.max_allocation;
    if (bytes > limit)
        return FAIL(NDCL_ERROR_HOST_MEMORY,
                    "cannot pin %zu bytes: the device's limit for one block is %" PRIu64, bytes,
                    limit);

    pinned_block *block = calloc(1, sizeof *block);
    if (!block) return OUT_OF_HOST_MEMORY();

    cl_int code;
    block->bytes = bytes ? bytes : 1;
    const cl_mem_flags flags =
        pinning_flags(context->physical) | size_flags(context->physical, bytes);
    block->memory = clCreateBuffer(context->id, flags, block->bytes, NULL, &code);
    if (!code) block->queue = clCreateCommandQueue(context->id, context->physical->id, 0, &code);
    if (!code)
        block->data =
            clEnqueueMapBuffer(block->queue, block->memory, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                               block->bytes, 0, NULL, NULL, &code);
    if (code) {
        destroy_block(block);
        return driver_failure("pin host memory", code);
    }

    *data = block->data;
    pthread_mutex_lock(&pinned->context->lock);
    block->next = pinned->blocks;
    pinned->blocks = block;
    pinned->bytes += block->bytes;
    pthread_mutex_unlock(&pinned->context->lock);
    return NDCL_OK;
}

// The link to the block that holds `data`, else the list's last. The caller holds the lock.
static pinned_block **find_block(pinned_memory *pinned, const void *data)
{
    pinned_block **link = &pinned->blocks;
    while (*link && (uintptr_t)data - (uintptr_t)(*link)->data >= (*link)->bytes)
        link = &(*link)->next;
    return link;
}

bool is_pinned(pinned_memory *pinned, const void *data)
{
    pthread_mutex_lock(&pinned->context->lock);
    const bool found = *find_block(pinned, data);
    pthread_mutex_unlock(&pinned->context->lock);
    return found;
}

ndcl_status free_pinned(pinned_memory *pinned, void *data)
{
    if (!data) return NDCL_OK;

    pthread_mutex_lock(&pinned->context->lock);
    pinned_block **link = find_block(pinned, data);
    pinned_block *block = *link && (*link)->data == data ? *link : NULL;
    if (block) *link = block->next;
    pthread_mutex_unlock(&pinned->context->lock);
    if (!block)
        return FAIL(NDCL_ERROR_ARGUMENT,
                    "%p did not come from ndcl_allocate_pinned on this device, or was freed", data);

    pinned->bytes -= block->bytes;
    finish_work(pinned->context, ALL_WORK);
    destroy_block(block);
    return NDCL_OK;
}

void free_all_pinned(pinned_memory *pinned)
{
    while (pinned->blocks)
        free_pinned(pinned, pinned->blocks->data);
}
