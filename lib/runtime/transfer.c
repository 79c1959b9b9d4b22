#include "runtime/transfer.h"

#include "device/errors.h"

ndcl_status write_buffer(ndcl_stream *stream, const buffer *to, int64_t offset, const void *from,
                         int64_t bytes)
{
    return check_cl("upload",
                    clEnqueueWriteBuffer(stream->queue, to->memory, CL_TRUE, (size_t)offset,
                                         (size_t)bytes, from, 0, NULL, NULL));
}

ndcl_status read_buffer(ndcl_stream *stream, void *to, const buffer *from, int64_t offset,
                        int64_t bytes)
{
    return check_cl("download",
                    clEnqueueReadBuffer(stream->queue, from->memory, CL_TRUE, (size_t)offset,
                                        (size_t)bytes, to, 0, NULL, NULL));
}
