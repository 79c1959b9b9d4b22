// The handles that arrays carry. Each owns one reference to a buffer.
#pragma once

#include "runtime/memory/pool.h"

// Adds a reference to the buffer.
ndcl_status add_owner(buffer *owned, ndcl_array *owner);

// Returns the buffer with a reference added, or null if the view is stale.
buffer *borrow_owned(const ndcl_array *view);

// Returns the buffer with the owner's reference, or null if the owner is stale.
buffer *close_owner(const ndcl_array *owner);

// Gives up that reference too. Returns false if the owner is stale.
bool drop_owner(const ndcl_array *owner);

void drop_owners_of(const buffer_pool *pool);
