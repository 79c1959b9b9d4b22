// Running out of device memory. Drivers allocate lazily, so any call that touches a buffer may.
#ifndef NDCL_RUNTIME_MEMORY_MEMORY_H
#define NDCL_RUNTIME_MEMORY_MEMORY_H

#include "device/errors.h"
#include "runtime/handles.h"

// If `code` may mean that the device is full, gives back all that we can spare and returns true:
// the call deserves a second try.
bool reclaim_memory_after(device_state *device, cl_int code);

// Adds the figures to the message, if `code` may mean that there was no room for `bytes`.
void explain_full_device(device_state *device, int64_t bytes, cl_int code);

// As driver_failure, with those figures.
static inline ndcl_status memory_failure(device_state *device, const char *action, int64_t bytes,
                                         cl_int code)
{
    const ndcl_status status = driver_failure(action, code);
    explain_full_device(device, bytes, code);
    return status;
}

#endif
