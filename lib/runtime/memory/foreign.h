// Buffers that the application made.
#pragma once

#include "runtime/memory/pool.h"

// The buffer has one reference, and holds one of `memory`'s.
ndcl_status adopt_memory(buffer_pool *pool, cl_mem memory, buffer **adopted);

// Two buffers may be parts of one, or wrap the same memory of the host. If they might, gives the
// bytes from the start of `a` to that of `b`.
bool find_distance(const buffer *a, const buffer *b, int64_t *bytes);
