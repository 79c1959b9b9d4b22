// Running out of device memory. Drivers allocate lazily, so any call that touches a buffer may.
#ifndef NDCL_RUNTIME_MEMORY_H
#define NDCL_RUNTIME_MEMORY_H

#include <CL/cl.h>
#include <ndcl.h>

// If `code` may mean that the device is full, gives back all that we can spare and returns true:
// the call deserves a second try.
bool reclaim_memory_after(ndcl_device *device, cl_int code);

// As check_cl, with the figures if the device had no room for `bytes`.
ndcl_status check_room(ndcl_device *device, const char *action, int64_t bytes, cl_int code);

#endif
