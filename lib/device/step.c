#include "device/step.h"

#include <string.h>

void begin_step(kernel_step *made, cl_kernel kernel, cl_uint rank, const size_t group[GRID_AXES])
{
    made->kernel = kernel;
    made->rank = rank;
    for (int axis = 0; axis < GRID_AXES; axis++) {
        made->group[axis] = group[axis];
        made->groups[axis] = 1;
    }
    made->first_group = made->value_bytes = 0;
    made->argument_count = 0;
}

void add_argument(kernel_step *made, const void *value, size_t size)
{
    memcpy(made->values + made->value_bytes, value, size);
    made->value_bytes += size;
    made->sizes[made->argument_count++] = (uint16_t)size;
}

void describe_step(kernel_step *made, cl_kernel kernel, const kernel_spec *spec,
                   const cl_mem *buffers, const void *parameters, const void *arguments)
{
    begin_step(made, kernel, spec->outer_group[0] ? GRID_AXES : 1,
               (size_t[]){spec->group_size, spec->outer_group[0], spec->outer_group[1]});
    for (int i = 0; i < spec->buffers; i++)
        add_argument(made, &buffers[i], sizeof(cl_mem));
    add_argument(made, parameters, spec->parameter_bytes);
    if (spec->argument_bytes) add_argument(made, arguments, spec->argument_bytes);
}

cl_int launch_step(cl_command_queue queue, const kernel_step *ready)
{
    const unsigned char *value = ready->values;
    for (int i = 0; i < ready->argument_count; value += ready->sizes[i++]) {
        // A driver reads a buffer's handle in place, so it must be aligned.
        cl_mem word;
        const bool is_word = ready->sizes[i] == sizeof(cl_mem);
        if (is_word) memcpy(&word, value, sizeof(cl_mem));
        const cl_int code = clSetKernelArg(ready->kernel, (cl_uint)i, ready->sizes[i],
                                           is_word ? (const void *)&word : value);
        if (code) return code;
    }
    size_t items[GRID_AXES];
    for (int axis = 0; axis < GRID_AXES; axis++)
        items[axis] = ready->groups[axis] * ready->group[axis];
    // The offset counts groups, not work-items: see GROUP_INDEX in cl/common/common.cl.
    return clEnqueueNDRangeKernel(queue, ready->kernel, ready->rank,
                                  ready->first_group ? &ready->first_group : NULL, items,
                                  ready->group, 0, NULL, NULL);
}
