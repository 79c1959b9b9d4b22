// The orders in which elements can be put. Kernels follow them through cl/sort/keys.cl.
#pragma once

#include "cl/sort/order.h"

#include <ndcl.h>

// NaN comes last in the first two, as in NumPy's sorts. The third is the first backwards.
typedef enum { ASCENDING, DESCENDING, DESCENDING_FROM_NAN } sort_direction;

key_order describe_order(int type, sort_direction direction);

typedef struct {
    int axis; // Counts from 0.
    sort_direction direction;
    // If not zero, the keys are integers from 0 to 2^bits - 1, which saves launches.
    int bits;
} sort_request;

// The narrowest type that sort_operand takes for the indices of lines of this length.
static inline int sort_index_type(int64_t length)
{
    return length <= INT32_MAX ? NDCL_I32 : NDCL_I64;
}

static inline bool sort_takes_indices(int type)
{
    return type == NDCL_I32 || type == NDCL_I64;
}
