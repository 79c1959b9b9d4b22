// Running out of device memory. Drivers allocate lazily, so any call that touches a buffer may.
#ifndef NDCL_RUNTIME_MEMORY_H
#define NDCL_RUNTIME_MEMORY_H

#include "device/errors.h"

// If `code` may mean that the device is full, gives back all that we can spare and returns true:
// the call deserves a second try.
bool reclaim_memory_after(ndcl_device *device, cl_int code);

void explain_full_device(ndcl_device *device, const char *action, int64_t bytes);

// As driver_failure, with the figures if the device had no room for `bytes`.
static inline ndcl_status memory_failure(ndcl_device *device, const char *action, int64_t bytes,
                                         cl_int code)
{
    if (code != CL_MEM_OBJECT_ALLOCATION_FAILURE) return driver_failure(action, code);
    explain_full_device(device, action, bytes);
    return NDCL_ERROR_DEVICE_MEMORY;
}

#endif
