// The right results, by plain host arithmetic that uses nothing of the library's views.
#pragma once

#include "bench/workloads/workload.h"

ndcl_shape shape_of_source(const workload *work);
ndcl_shape shape_as_stored(const workload *work);
ndcl_shape shape_turned(const workload *work);
ndcl_shape shape_reduced(const workload *work);

bool is_copied(const workload *work, const void *stored, int64_t index, const void *element);
bool is_turned(const workload *work, const void *stored, int64_t index, const void *element);
bool is_reversed(const workload *work, const void *stored, int64_t index, const void *element);
bool is_added(const workload *work, const void *stored, int64_t index, const void *element);
bool is_accumulated(const workload *work, const void *stored, int64_t index, const void *element);
bool is_summed(const workload *work, const void *stored, int64_t index, const void *element);
bool is_dot_product(const workload *work, const void *stored, int64_t index, const void *element);
bool is_mean(const workload *work, const void *stored, int64_t index, const void *element);
bool is_weighted_mean(const workload *work, const void *stored, int64_t index, const void *element);
bool is_variance(const workload *work, const void *stored, int64_t index, const void *element);
bool is_argmax(const workload *work, const void *stored, int64_t index, const void *element);
bool is_first_match(const workload *work, const void *stored, int64_t index, const void *element);
bool is_running_sum(const workload *work, const void *stored, int64_t index, const void *element);

// The rest of a job that finds the first element above the threshold, by whatever call.
#define SEARCHES                                                                                   \
    shape_reduced, is_first_match, .result_type = NDCL_I64, .combines = true, .searches = true
