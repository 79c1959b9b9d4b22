// Opening a device, with its default stream, and closing it with all that it holds.
#pragma once

#include <CL/cl.h>
#include <ndcl.h>

// The application's context, and one of its devices.
typedef struct {
    cl_context context;
    cl_device_id id;
} foreign_context;

// With `theirs` null, as ndcl_open.
ndcl_status open_device(const ndcl_open_options *options, const foreign_context *theirs,
                        ndcl_device **opened);
