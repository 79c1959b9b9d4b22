// Checks a workload's result, then times it.
#pragma once

#include "bench/measuring/pool.h"

// The median times of one queued call, and of one of the other workload, timed in turn with it.
typedef struct {
    double ms, other_ms;
} timing;

// `other` may be `work` itself. A wrong result is a failure, and is not timed.
exit_status measure(const pool *memory, const workload *work, const workload *other,
                    timing *result);
