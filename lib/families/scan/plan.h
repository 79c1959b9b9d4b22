// Planning a scan: which lines go together, and whether they are cut into chunks.
#pragma once

#include "families/scan/family.h"
#include "program/launch.h"

typedef struct {
    ndcl_reduction reduction;
    int axis; // Counts from 0.
    bool exclusive;
} scan_request;

typedef struct {
    launch_plan totals; // Reduces each chunk. It has no groups if lines are not cut.
    launch_plan scan;
    int64_t total_bytes; // Of the buffer between the two.
} scan_plan;

// `result` has the source's shape. It is the very same elements, or does not overlap it.
void plan_scan(scan_plan *plan, scan_request request, const ndcl_array *result,
               const ndcl_array *source, const device_traits *traits);

// Whether the two have different inner axes. A scan reads and writes in one order, so it is then
// faster to transpose its result afterwards.
bool scan_would_transpose(const ndcl_array *result, const ndcl_array *source);
