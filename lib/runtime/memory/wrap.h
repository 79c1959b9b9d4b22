// Buffers over the caller's own memory.
#pragma once

#include "runtime/memory/pool.h"

// The buffer has one reference. It may begin a little before `first`, since kernels count on its
// alignment. It is read-only if the driver takes the memory on no other terms.
ndcl_status wrap_memory(buffer_pool *pool, const work_queue *queue, char *first, int64_t bytes,
                        buffer **wrapped);
