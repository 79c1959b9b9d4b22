// Checks a workload's result, then times it.
#ifndef NDCL_BENCH_MEASURE_H
#define NDCL_BENCH_MEASURE_H

#include "bench/pool.h"

// `ms` is the median time of one queued call. A wrong result is a failure, and is not timed.
exit_status measure(const pool *memory, const workload *work, double *ms);

#endif
