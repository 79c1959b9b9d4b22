// Planning a transfer. What crosses the bus is one parcel that holds each of the host view's
// elements once, in the order of the host's memory. Any rearranging is left to the device.
#pragma once

#include "layout/layout.h"

typedef struct {
    ndcl_array parcel; // The host view's shape and type, with strides and offset within the parcel.
    int64_t bytes;
    layout gaps;   // From the parcel (TARGET) to the host's memory (SOURCE).
    bool has_gaps; // Whether the host must pack or unpack the parcel.
} transfer_plan;

// `host` must not be empty.
void plan_transfer(transfer_plan *plan, const ndcl_array *host);

// Whether a view of the same shape is laid out as the parcel is. If so, sets where the parcel
// starts.
bool matches_parcel(const transfer_plan *plan, const ndcl_array *view, int64_t *byte_offset);

// Where the parcel starts in the host's memory, if there are no gaps.
char *host_parcel(const transfer_plan *plan, const ndcl_array *host);

void pack_parcel(const transfer_plan *plan, void *parcel, const ndcl_array *host);
void unpack_parcel(const transfer_plan *plan, const ndcl_array *host, void *parcel);
