// Checks a workload's result, then times it.
#ifndef NDCL_BENCH_MEASURE_H
#define NDCL_BENCH_MEASURE_H

#include "bench/pool.h"

// The median times of one queued call, and of one of the copies that were timed in turn with it.
typedef struct {
    double ms, copy_ms;
} timing;

// `copy` may be `work` itself. A wrong result is a failure, and is not timed.
exit_status measure(const pool *memory, const workload *work, const workload *copy, timing *result);

#endif
