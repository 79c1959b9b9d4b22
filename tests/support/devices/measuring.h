// What the benchmarks of ndcl's overhead share.
#ifndef NDCL_TESTS_DEVICES_MEASURING_H
#define NDCL_TESTS_DEVICES_MEASURING_H

#include <CL/cl.h>
#include <ndcl.h>

// Unlike ndcl_get_cl_buffer, this leaves the buffer as it was.
cl_mem memory_behind(ndcl_array array);

// Sorts the values.
double median_of(double *values, int count);

#endif
