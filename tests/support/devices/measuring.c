#include "support/devices/measuring.h"

#include "runtime/memory/owners.h"
#include "support/devices/inside.h"

#include <stdlib.h>

cl_mem memory_behind(ndcl_array array)
{
    buffer *held = borrow_owned(&array);
    cl_mem memory = held->memory;
    release_buffer(held);
    return memory;
}

static int by_value(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double median_of(double *values, int count)
{
    qsort(values, (size_t)count, sizeof *values, by_value);
    return values[count / 2];
}
