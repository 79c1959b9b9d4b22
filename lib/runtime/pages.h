// Asking the driver for memory.
#ifndef NDCL_RUNTIME_PAGES_H
#define NDCL_RUNTIME_PAGES_H

#include <CL/cl.h>
#include <ndcl.h>

// As clCreateBuffer. A CPU's large buffers get huge pages.
cl_mem create_pages(const ndcl_device *device, size_t bytes, cl_int *code);

#endif
