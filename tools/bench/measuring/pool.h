// The memory that all workloads share. It is filled once, and each operand is a view of it.
#pragma once

#include "bench/workloads/workload.h"

typedef struct {
    ndcl_stream *stream;
    int64_t bytes;   // The size of each block below.
    int64_t largest; // The greatest footprint that a workload of one input may have.
    // Random f32 in [-1, 1) on the host, and the same on the device. Jobs never write to them.
    ndcl_array host_source, source;
    ndcl_array host_destination, destination;
} pool;

// A pool that failed to open must be closed too.
exit_status open_pool(ndcl_device *device, pool *memory);
void close_pool(pool *memory);

// `count` elements of `type` within a block, after the first `skipped`.
ndcl_array part_of(const ndcl_array *block, ndcl_type type, int64_t skipped, int64_t count);
