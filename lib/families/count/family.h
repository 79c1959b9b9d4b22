// Counting values into bins, or summing their weights there.
#pragma once

#include "base/types.h"
#include "cl/count/parameters.h"
#include "families/table.h"

// Only a GPU has COUNT_PEAKS. On a CPU, COUNT_TALLY makes every pass.
enum { COUNT_CLEAR, COUNT_PLACE_EDGES, COUNT_FINISH, COUNT_TALLY, COUNT_PEAKS };

// The place of the edges among the buffers that cl/count/count.cl lists.
enum { EDGE_BUFFER = 3 };

// The type that a source is counted as.
static inline int counted_type(int type)
{
    return type == NDCL_BOOL ? NDCL_U8 : type;
}

// Such as count.f32 and count.f32.weighted. The types of the weights and the result are parameters.
static inline signature count_signature(int type, bool is_weighted)
{
    return (signature){&count_family, .operation = is_weighted,
                       .type = (uint8_t)counted_type(type)};
}

// The type that kernels compare values in, and the one that they guess bins in.
int value_type(int type);
int guess_type(int type);

// The unsigned type of the same width.
int unsigned_type(int type);
