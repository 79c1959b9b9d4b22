// Planning a transfer. What crosses the bus is one block that holds each of the host view's
// elements once, in the order of the host's memory. Any rearranging is left to the device.
#ifndef NDCL_LAYOUT_TRANSFER_H
#define NDCL_LAYOUT_TRANSFER_H

#include "layout/layout.h"

typedef struct {
    ndcl_array block; // The host view's shape and type, with strides and offset within the block.
    int64_t bytes;
    layout gaps;   // From the block (TARGET) to the host's memory (SOURCE).
    bool has_gaps; // Whether the host must pack or unpack the block.
} transfer_plan;

// `host` must not be empty.
void plan_transfer(transfer_plan *plan, const ndcl_array *host);

// Whether a view of the same shape is laid out as the block is. If so, sets where the block starts.
bool matches_block(const transfer_plan *plan, const ndcl_array *view, int64_t *byte_offset);

// Where the block starts in the host's memory, if there are no gaps.
char *host_block(const transfer_plan *plan, const ndcl_array *host);

void pack_block(const transfer_plan *plan, void *block, const ndcl_array *host);
void unpack_block(const transfer_plan *plan, const ndcl_array *host, void *block);

#endif
