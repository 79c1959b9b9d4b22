// Asking the driver for memory.
#ifndef NDCL_RUNTIME_MEMORY_PAGES_H
#define NDCL_RUNTIME_MEMORY_PAGES_H

#include "runtime/context.h"

// As clCreateBuffer. A CPU's large buffers get huge pages.
cl_mem create_pages(const device_context *context, size_t bytes, cl_int *code);

#endif
