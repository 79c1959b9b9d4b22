// Selecting by rank: the top k elements of each line, and medians and quantiles.
#pragma once

#include "base/types.h"
#include "cl/select/parameters.h"
#include "families/table.h"

typedef enum { TOP_K, QUANTILE, COMPLEX_MEDIAN } select_operation;

// A kernel may use the files of those before it.
enum {
    SELECT_SORTED,
    SELECT_TINIEST,
    SELECT_TINY,
    SELECT_HELD,
    SELECT_LINES,
    SELECT_COUNT,
    SELECT_MERGE,
    SELECT_COLLECT,
    SELECT_BEST,
    SELECT_GATHER,
    SELECT_TRACE
};

static inline signature top_signature(int type)
{
    return (signature){&select_family, .operation = TOP_K,
                       .width = (uint8_t)describe_type(type)->width};
}

static inline signature quantile_signature(int type)
{
    if (is_among(type, COMPLEXES))
        return (signature){&select_family, .operation = COMPLEX_MEDIAN, .type = (uint8_t)type};
    return (signature){&select_family, .operation = QUANTILE,
                       .width = (uint8_t)describe_type(type)->width};
}
