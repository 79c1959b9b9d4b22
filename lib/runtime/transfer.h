// Moving contiguous bytes between the host and a buffer. Both calls are finished with the host's
// memory when they return.
#ifndef NDCL_RUNTIME_TRANSFER_H
#define NDCL_RUNTIME_TRANSFER_H

#include "runtime/stream.h"

ndcl_status write_buffer(ndcl_stream *stream, const buffer *to, int64_t offset, const void *from,
                         int64_t bytes);

ndcl_status read_buffer(ndcl_stream *stream, void *to, const buffer *from, int64_t offset,
                        int64_t bytes);

#endif
