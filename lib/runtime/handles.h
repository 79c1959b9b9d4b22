// The handles that arrays carry. Each owns one reference to a buffer, and has a generation, so
// that a stale copy is told from the slot's next tenant.
#ifndef NDCL_RUNTIME_HANDLES_H
#define NDCL_RUNTIME_HANDLES_H

#include "runtime/pool.h"

// Adds a reference to the buffer.
ndcl_status open_handle(buffer *owned, uint64_t *handle);

// Returns the buffer with a reference added, or null if the handle is stale.
buffer *borrow_handle(uint64_t handle);

// Returns false if the handle is stale.
bool close_handle(uint64_t handle);

void close_handles_of(const ndcl_device *device);

#endif
