// Host memory that the device reaches directly. OpenCL has no call for it, but drivers pin the
// mapping of a CL_MEM_ALLOC_HOST_PTR buffer.
#pragma once

#include "runtime/context.h"

typedef struct pinned_block {
    cl_mem memory;
    cl_command_queue queue; // For mapping alone, which then waits behind no stream's work.
    char *data;
    size_t bytes;
    struct pinned_block *next;
} pinned_block;

typedef struct {
    device_context *context;
    pinned_block *blocks; // Guarded by the context's lock.
    atomic_size_t bytes;
} pinned_memory;

// The memory lasts until it is freed.
ndcl_status allocate_pinned(pinned_memory *pinned, size_t bytes, void **data);

// Waits for all queued work first.
ndcl_status free_pinned(pinned_memory *pinned, void *data);

bool is_pinned(pinned_memory *pinned, const void *data);

// No queue may be left.
void free_all_pinned(pinned_memory *pinned);
