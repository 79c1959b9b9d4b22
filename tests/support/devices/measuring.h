// What the benchmarks of ndcl's overhead share.
#pragma once

#include <CL/cl.h>
#include <ndcl.h>

// Unlike ndcl_get_cl_buffer, this leaves the buffer as it was.
cl_mem memory_behind(ndcl_array array);

// Sorts the values.
double median_of(double *values, int count);
