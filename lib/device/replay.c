#include "device/replay.h"

#include <string.h>

static cl_int find_kernel(named_kernels *all, const char name[KERNEL_NAME_CAPACITY],
                          cl_kernel *kernel)
{
    int i = 0;
    while (i < all->count && strcmp(all->names[i], name) != 0)
        i++;
    if (i == MAX_NAMED_KERNELS) return CL_OUT_OF_HOST_MEMORY;
    if (i == all->count) {
        cl_int code;
        all->kernels[i] = clCreateKernel(all->handle, name, &code);
        if (code) return code;
        memcpy(all->names[all->count++], name, KERNEL_NAME_CAPACITY);
    }
    *kernel = all->kernels[i];
    return CL_SUCCESS;
}

cl_int replay_launch(cl_command_queue queue, named_kernels *all, const recorded_launch *launch,
                     const cl_mem buffers[STAND_IN_BUFFERS])
{
    cl_kernel kernel = NULL;
    cl_int code = find_kernel(all, launch->kernel, &kernel);
    for (cl_uint i = 0; i < launch->argument_count && !code; i++) {
        const recorded_argument *argument = &launch->arguments[i];
        const void *value = argument->value;
        if (argument->buffer != NO_BUFFER) value = &buffers[argument->buffer];
        code = clSetKernelArg(kernel, i, argument->size, value);
    }
    if (code) return code;
    return clEnqueueNDRangeKernel(queue, kernel, launch->rank, NULL, launch->grid, launch->group, 0,
                                  NULL, NULL);
}

void release_named_kernels(named_kernels *all)
{
    while (all->count > 0)
        clReleaseKernel(all->kernels[--all->count]);
}
