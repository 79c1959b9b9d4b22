// One elementwise function or reduction, on any types and broadcasts.
#pragma once

#include "bench/algorithms/algorithm.h"
#include "bench/workloads/workload.h"

#include <ndcl_math.h>

struct typed_work {
    ndcl_function function; // Zero for a reduction.
    ndcl_type types[2];     // Without a second, a function of two takes `scalar`.
    axis_set repeated[2];   // The axes along which each input is broadcast.
    double scalar;
    ndcl_reduction reduction;
    axis_set axes;
};

static inline int64_t widest_input(const typed_work *work)
{
    const size_t first = ndcl_type_size(work->types[0]), second = ndcl_type_size(work->types[1]);
    return (int64_t)(first > second ? first : second);
}

// The name is left to the caller.
algorithm typed_algorithm(const typed_work *work, ndcl_shape shape);

// Each fills `work`, and returns the shape.
ndcl_shape draw_map(uint64_t *seed, typed_work *work);
ndcl_shape draw_reduction(uint64_t *seed, typed_work *work);
