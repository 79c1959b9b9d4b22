#include "runtime/wrap.h"

#include "base/integers.h"
#include "device/errors.h"
#include "runtime/stream.h"

#include <stdlib.h>

enum { PAGE = 4096 };

// OpenCL lets a driver work on a copy of a CL_MEM_USE_HOST_PTR buffer, even one that reports
// unified memory. One that does not shows a write to the host with no mapping.
static cl_int probe_sharing(const ndcl_device *device, bool *shares)
{
    _Alignas(PAGE) char page[PAGE] = {0};
    cl_int code;
    cl_command_queue queue = clCreateCommandQueue(device->context, device->physical.id, 0, &code);
    if (code) return code;

    cl_mem memory = clCreateBuffer(device->context, CL_MEM_USE_HOST_PTR, PAGE, page, &code);
    if (!code) code = clEnqueueFillBuffer(queue, memory, &(char){1}, 1, 0, PAGE, 0, NULL, NULL);
    if (!code) code = clFinish(queue);
    *shares = page[0] == 1;
    if (memory) clReleaseMemObject(memory);
    clReleaseCommandQueue(queue);
    return code;
}

static ndcl_status check_can_wrap(ndcl_device *device)
{
    bool shares = device->is_known_to_wrap;
    if (!shares && device->physical.info.shares_host_memory)
        TRY(check_cl("share memory with the device", probe_sharing(device, &shares)));
    if (!shares)
        return FAIL(NDCL_ERROR_UNSUPPORTED, "%s does not work in the host's memory; upload instead",
                    device->physical.info.name);
    device->is_known_to_wrap = true;
    return NDCL_OK;
}

ndcl_status wrap_memory(ndcl_stream *stream, char *first, int64_t bytes, buffer **wrapped)
{
    ndcl_device *device = stream->device;
    TRY(check_can_wrap(device));
    if (bytes == 0) return create_buffer(stream, 0, wrapped);

    const int64_t lead = (int64_t)((uintptr_t)first % PAGE);
    const int64_t capacity = round_up(lead + bytes, PAGE);
    TRY(check_buffer_size(device, capacity));

    buffer *fresh = malloc(sizeof *fresh);
    if (!fresh) return OUT_OF_HOST_MEMORY();
    *fresh = (buffer){.device = device,
                      .wrapped = first - lead,
                      .bytes = lead + bytes,
                      .references = 1,
                      .stream = SEVERAL_STREAMS};

    const cl_mem_flags flags =
        CL_MEM_USE_HOST_PTR | size_flags(&device->physical, (size_t)capacity);
    cl_int code;
    fresh->memory = clCreateBuffer(device->context, flags, (size_t)capacity, first - lead, &code);
    if (code) {
        free(fresh);
        return driver_failure("share memory with the device", code);
    }
    *wrapped = fresh;
    return NDCL_OK;
}
