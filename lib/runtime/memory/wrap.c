#include "runtime/memory/wrap.h"

#include "base/integers.h"
#include "base/status.h"

#include <stdlib.h>

enum { LEAST_GRAIN = 128, PAGE = 4096 };

// OpenCL lets a driver work on a copy of a CL_MEM_USE_HOST_PTR buffer, even one that reports
// unified memory. One that does not shows a write to the host with no mapping. The buffer that is
// tried has no more alignment than `grain`.
static cl_int probe_sharing(const device_context *context, size_t grain, bool *shares)
{
    _Alignas(PAGE) char page[PAGE] = {0};
    char *start = page + PAGE - grain;
    cl_int code;
    cl_command_queue queue = clCreateCommandQueue(context->id, context->physical->id, 0, &code);
    if (code) return code;

    cl_mem memory = clCreateBuffer(context->id, CL_MEM_USE_HOST_PTR, grain, start, &code);
    if (!code) code = clEnqueueFillBuffer(queue, memory, &(char){1}, 1, 0, grain, 0, NULL, NULL);
    if (!code) code = clFinish(queue);
    *shares = *start == 1;
    if (memory) clReleaseMemObject(memory);
    clReleaseCommandQueue(queue);
    return code;
}

// OpenCL does not define what overlapping buffers do, so the grain is as fine as kernels allow.
// Some drivers share only whole pages.
static ndcl_status find_grain(device_context *context)
{
    if (context->wrap_grain) return NDCL_OK;
    size_t grain = (size_t)clamp((int64_t)context->physical->alignment, LEAST_GRAIN, PAGE);
    bool shares = false;
    if (context->physical->info.shares_host_memory) {
        cl_int code = probe_sharing(context, grain, &shares);
        if (!shares && (code == CL_SUCCESS || code == CL_INVALID_HOST_PTR))
            code = probe_sharing(context, grain = PAGE, &shares);
        TRY(check_cl("share memory with the device", code));
    }
    if (!shares)
        return FAIL(NDCL_ERROR_UNSUPPORTED, "%s does not work in the host's memory; upload instead",
                    context->physical->info.name);
    context->wrap_grain = (int)grain;
    return NDCL_OK;
}

// A GPU's driver pins the pages for writing, which fails if they are read-only. Intel's takes those
// only if neither side will write.
static ndcl_status create_memory(buffer *fresh, size_t capacity)
{
    const device_context *context = fresh->pool->context;
    const cl_mem_flags flags = CL_MEM_USE_HOST_PTR | size_flags(context->physical, capacity);
    cl_int code;
    fresh->memory = clCreateBuffer(context->id, flags, capacity, fresh->wrapped, &code);
    if (code && context->physical->info.kind != NDCL_DEVICE_CPU) {
        fresh->is_read_only = true;
        fresh->memory =
            clCreateBuffer(context->id, flags | CL_MEM_READ_ONLY | CL_MEM_HOST_READ_ONLY, capacity,
                           fresh->wrapped, &code);
    }
    // Intel's says this of memory that it allocated itself, such as a pinned block.
    if (code == CL_INVALID_HOST_PTR)
        return FAIL(NDCL_ERROR_UNSUPPORTED, "%s cannot work in this memory; upload instead",
                    context->physical->info.name);
    return check_cl("share memory with the device", code);
}

ndcl_status wrap_memory(buffer_pool *pool, const work_queue *queue, char *first, int64_t bytes,
                        buffer **wrapped)
{
    device_context *context = pool->context;
    TRY(find_grain(context));
    if (bytes == 0) return create_buffer(pool, queue, 0, wrapped);

    const int64_t grain = context->wrap_grain,
                  lead = (int64_t)((uintptr_t)first % (uintptr_t)grain);
    char *start = first - lead;
    const int64_t capacity = round_up(lead + bytes, grain);
    TRY(check_buffer_size(pool, capacity));

    buffer *fresh = malloc(sizeof *fresh);
    if (!fresh) return OUT_OF_HOST_MEMORY();
    *fresh = (buffer){.pool = pool,
                      .wrapped = start,
                      .bytes = lead + bytes,
                      .references = 1,
                      .queue = SEVERAL_QUEUES,
                      .is_exposed = true};

    const ndcl_status status = create_memory(fresh, (size_t)capacity);
    if (status)
        free(fresh);
    else
        *wrapped = fresh;
    return status;
}
