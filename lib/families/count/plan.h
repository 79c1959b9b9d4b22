// Planning a count: the launches, and the totals that they share.
#pragma once

#include "families/count/family.h"
#include "program/launch.h"

typedef struct {
    const ndcl_array *result; // One axis of a real type, with at least the finder's bins.
    const ndcl_array *source;
    const ndcl_array *weights; // Null, or of a real type and the source's shape.
    bin_finder finder;
    bool checks_edges;
    index_range range; // For a value that is no bin's number, or an edge out of order.
} count_request;

// In the order of their launches. Only a CPU joins its work-items' peaks in one.
typedef struct {
    launch_plan clear, peaks, join, tally, finish;
    int64_t scratch_bytes;
} count_plan;

void plan_count(count_plan *plan, const count_request *request, const device_traits *traits);

// Copies `bytes` bytes of a table, from byte `first` on, to the same place in the edges' buffer.
void plan_edge_piece(launch_plan *plan, signature program, const char *table, int64_t first,
                     int64_t bytes, const device_traits *traits);
