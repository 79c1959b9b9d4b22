// A step is one launch of a kernel, with all its arguments as bytes. Every launch is made from one.
#pragma once

#include "cl/common/parameters.h"
#include "program/kernels.h"

#include <CL/cl.h>

enum { MAX_STEP_ARGUMENTS = 24 };

typedef struct {
    cl_kernel kernel;
    cl_uint rank;             // Of the grid.
    size_t group[GRID_AXES];  // Work-items in a group,
    size_t groups[GRID_AXES]; // and groups in the grid.
    size_t first_group;       // Where this launch continues a grid that was split.
    int argument_count;
    uint16_t sizes[MAX_STEP_ARGUMENTS];
    size_t value_bytes;
    unsigned char values[MAX_ARGUMENT_BYTES]; // It is last, so that a list can cut it short.
} kernel_step;

// Leaves the step with no arguments, and a grid of one group.
void begin_step(kernel_step *made, cl_kernel kernel, cl_uint rank, const size_t group[GRID_AXES]);

// The arguments must fit: a kernel's limits are checked when it is defined or recorded.
void add_argument(kernel_step *made, const void *value, size_t size);

// All of a step for a kernel of ours, but for the size of its grid.
void describe_step(kernel_step *made, cl_kernel kernel, const kernel_spec *spec,
                   const cl_mem *buffers, const void *parameters, const void *arguments);

// Threads must not launch one kernel at once, since OpenCL keeps the arguments in it.
cl_int launch_step(cl_command_queue queue, const kernel_step *ready);
