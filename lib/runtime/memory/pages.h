// Asking the driver for memory.
#pragma once

#include "runtime/context.h"

// As clCreateBuffer. A CPU's large buffers get huge pages.
cl_mem create_pages(const device_context *context, size_t bytes, cl_int *code);
