// Host memory that the device reaches directly. OpenCL has no call for it, but drivers pin the
// mapping of a CL_MEM_ALLOC_HOST_PTR buffer.
#ifndef NDCL_RUNTIME_MEMORY_PINNED_H
#define NDCL_RUNTIME_MEMORY_PINNED_H

#include "runtime/handles.h"

#include <CL/cl.h>

typedef struct pinned_block {
    cl_mem memory;
    cl_command_queue queue; // For mapping alone, which then waits behind no stream's work.
    char *data;
    size_t bytes;
    struct pinned_block *next;
} pinned_block;

// The memory lasts until ndcl_free_pinned, or until the device closes.
ndcl_status allocate_pinned(device_state *device, size_t bytes, void **data);

bool is_pinned(device_state *device, const void *data);

// No stream may be left.
void free_all_pinned(device_state *device);

#endif
