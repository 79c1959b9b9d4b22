// Stable sorts, for the operations that are built on them.
#ifndef NDCL_SORT_SORT_H
#define NDCL_SORT_SORT_H

#include "call/call.h"
#include "families/sort/order.h"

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

// Writes each line of `keys` in order to `sorted`, and the place along the axis that each element
// came from to `indices`. Either may be null. All have one shape, and may be any views. `sorted`
// has the keys' type, and `indices` is i64 or of sort_index_type. Both may overlap the keys.
ndcl_status sort_operand(op_call *call, sort_request request, const operand *keys,
                         const operand *sorted, const operand *indices);

// For a family's list_needed: all that sort_operand may load for keys of this width in bytes.
// Every call loads or records them all, whatever its shape.
void need_sort(signature_list *needed, int width, bool with_indices);

#endif
