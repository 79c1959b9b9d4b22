// The driver's compiler: from text or a binary to kernels, and from those back to a binary.
#pragma once

#include "base/os.h"
#include "device/discovery.h"
#include "program/kernels.h"

typedef struct {
    const physical_device *device;
    cl_context context;
} compiler;

typedef struct {
    cl_program handle;
    cl_kernel kernels[MAX_KERNELS];
} executable;

// Once either succeeds, no launch that `specs` allows compiles anything. A failure leaves `built`
// empty.
ndcl_status build_text(const compiler *driver, const char *text, const kernel_list *specs,
                       executable *built);
ndcl_status build_binary(const compiler *driver, blob binary, const kernel_list *specs,
                         executable *built);

// For launches that only make the driver compile. They get a buffer of IDLE_BUFFER_BYTES, and a
// queue of their own so as not to wait for the application's work.
typedef ndcl_status idle_work(cl_command_queue queue, cl_mem scratch, const void *context);
ndcl_status on_idle_queue(const compiler *driver, idle_work *work, const void *context);

// The caller frees the data.
ndcl_status extract_binary(const executable *built, blob *binary);

void release_executable(executable *built);
