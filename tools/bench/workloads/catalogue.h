// Where workloads come from: a table, a seed, or a file.
#pragma once

#include "bench/workloads/workload.h"

// A zeroed list is empty. The caller frees `items`.
typedef struct {
    workload *items;
    int count;
} workload_list;

// What shares, and latencies, are measured against.
extern const workload plain_copy, empty_launch;

exit_status add_workload(workload_list *list, const workload *work);

exit_status add_standard_workloads(workload_list *list);
exit_status add_random_workloads(workload_list *list);

// Each line of the file is a shape and an order of axes, such as "384,64,2144 1,0,2".
exit_status add_transposes(workload_list *list, const char *path);

enum { RANDOM_CASES = 200 };

// Of about 200 MB. Each length is `shortest` plus a multiple of `step`.
ndcl_shape random_shape(uint64_t *seed, ndcl_type type, int64_t shortest, int64_t step);
