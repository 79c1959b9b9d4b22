// What the timings of all suites share.
#pragma once

#include <stdlib.h>

// Calls are timed in batches, which last long enough to hide their wait.
enum { BATCH_MS = 5 };

// Slow workloads stop early, at the fewest batches.
enum { FEWEST_BATCHES = 3, MOST_BATCHES = 7, PATIENCE_MS = 400 };

static inline int by_value(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

// Sorts the values.
static inline double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, by_value);
    return values[count / 2];
}
