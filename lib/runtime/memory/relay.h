// Moving contiguous bytes from one device to another, by way of the host.
#pragma once

#include "runtime/memory/transfer.h"

// Where the source cannot be mapped in place, the host holds this much at a time.
enum { RELAY_PIECE_BYTES = 32 << 20 };

typedef struct {
    transfer_gear *gear;
    work_queue *queue;
    const buffer *memory; // One that transfers directly.
    int64_t offset;
} relay_end;

// Returns once it is finished with the source.
ndcl_status relay_bytes(relay_end to, relay_end from, int64_t bytes);
