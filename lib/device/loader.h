// OpenCL is loaded by the first call that needs it, so that an application starts without it.
// loader.c defines each function of OpenCL that the library calls, to pass the call on.
#pragma once

#include <CL/cl.h>
#include <ndcl.h>

// Fails with NDCL_ERROR_NO_DEVICE, and then tries again the next time.
ndcl_status load_opencl(void);

// Whether it is the function to which clGetDeviceInfo passes its calls.
bool receives_device_queries(__typeof__(clGetDeviceInfo) *function);
