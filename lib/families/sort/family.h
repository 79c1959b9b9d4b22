// Stable sorts along an axis. A program serves keys of one width, with their indices or without.
#pragma once

#include "cl/sort/parameters.h"
#include "families/table.h"

// Only a CPU has the last three, and only a program with indices has SORT_FOLLOW.
enum {
    SORT_LINES,
    SORT_COUNT,
    SORT_SCAN,
    SORT_SCATTER,
    SORT_FOLLOW,
    SORT_SAMPLE,
    SORT_BUCKETS,
    SORT_LANES
};

// Named as sort.w4 and argsort.w4 are.
static inline signature sort_signature(int width, bool with_indices)
{
    return (signature){&sort_family, .operation = with_indices, .width = (uint8_t)width};
}

static inline bool gives_indices(signature id)
{
    return id.operation;
}

// Whether its networks sort the keys of cl/sort/compact.cl.
static inline bool has_compact_keys(signature id)
{
    return id.width == 4 && !gives_indices(id);
}

// For a family's list_needed: all that sort_operand may load for keys of this width in bytes.
void need_sort(signature_list *needed, int width, bool with_indices);
