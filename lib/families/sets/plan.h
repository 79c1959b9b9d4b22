// Planning the launches of unique, and of a search.
#pragma once

#include "families/sets/family.h"
#include "program/launch.h"

// `common` is complete but for its count and share.
void plan_unique(launch_plan *plan, int kernel, int64_t count, const unique_parameters *common,
                 int type, const device_traits *traits);

typedef struct {
    sets_operation operation;
    bool right;
} search_request;

typedef struct {
    launch_plan tree; // It has no groups if there are too few values to repay a tree.
    launch_plan search;
    int64_t tree_bytes;
} search_plan;

// The table has one axis, and the result has the values' shape. The table and the values have one
// type, or one is i64 and the other u64.
void plan_search(search_plan *plan, search_request request, const ndcl_array *result,
                 const ndcl_array *values, const ndcl_array *table, const device_traits *traits);
