// OpenCL's error codes as statuses and messages.
#pragma once

#include <CL/cl.h>
#include <ndcl.h>

// Sets a message such as "cannot create a queue: CL_OUT_OF_HOST_MEMORY".
ndcl_status explain_driver_error(const char *action, cl_int code);

// The same, inline so that analysers see that it never succeeds.
static inline ndcl_status driver_failure(const char *action, cl_int code)
{
    const ndcl_status status = explain_driver_error(action, code);
    if (status == NDCL_OK) __builtin_unreachable();
    return status;
}

static inline ndcl_status check_cl(const char *action, cl_int code)
{
    return code == CL_SUCCESS ? NDCL_OK : driver_failure(action, code);
}
