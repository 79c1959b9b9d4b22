// Buffers over the caller's own memory.
#ifndef NDCL_RUNTIME_WRAP_H
#define NDCL_RUNTIME_WRAP_H

#include "runtime/pool.h"

// The buffer has one reference. It begins at the page that holds `first`, since kernels count on
// its alignment, and so do the drivers that share memory.
ndcl_status wrap_memory(ndcl_stream *stream, char *first, int64_t bytes, buffer **wrapped);

#endif
