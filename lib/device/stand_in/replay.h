// Making steps of the launches that a stand-in has recorded.
#pragma once

#include "device/stand_in/stand_in.h"
#include "device/step.h"

enum { MAX_NAMED_KERNELS = 16 };

// A program's kernels, each created when it is first launched.
typedef struct {
    cl_program handle;
    int count;
    char names[MAX_NAMED_KERNELS][KERNEL_NAME_CAPACITY];
    cl_kernel kernels[MAX_NAMED_KERNELS];
} named_kernels;

// Not thread-safe for one set of kernels.
cl_int replay_launch(kernel_step *made, named_kernels *all, const recorded_launch *launch,
                     const cl_mem buffers[STAND_IN_BUFFERS]);

// Leaves the program.
void release_named_kernels(named_kernels *all);
