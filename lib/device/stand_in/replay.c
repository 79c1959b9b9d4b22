#include "device/stand_in/replay.h"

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

_Static_assert((int)MAX_RECORDED_ARGUMENTS <= MAX_STEP_ARGUMENTS,
               "A step takes any recorded launch");

cl_int replay_launch(kernel_step *made, named_kernels *all, const recorded_launch *launch,
                     const cl_mem buffers[STAND_IN_BUFFERS])
{
    cl_kernel kernel = NULL;
    const cl_int code = find_kernel(all, launch->kernel, &kernel);
    begin_step(made, kernel, launch->rank, launch->group);
    for (cl_uint axis = 0; axis < launch->rank; axis++) {
        if (!launch->group[axis] || launch->grid[axis] % launch->group[axis])
            return CL_INVALID_WORK_GROUP_SIZE;
        made->groups[axis] = launch->grid[axis] / launch->group[axis];
    }
    for (cl_uint i = 0; i < launch->argument_count; i++) {
        const recorded_argument *argument = &launch->arguments[i];
        const void *value = argument->value;
        if (argument->buffer != NO_BUFFER) value = &buffers[argument->buffer];
        add_argument(made, value, argument->size);
    }
    return code;
}

void release_named_kernels(named_kernels *all)
{
    while (all->count > 0)
        clReleaseKernel(all->kernels[--all->count]);
}
