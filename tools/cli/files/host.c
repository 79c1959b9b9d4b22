#include "cli/files/host.h"

#include <stdlib.h>
#include <string.h>

exit_status reserve_host_buffer(host_buffer *buffer, size_t bytes)
{
    if (buffer->data && bytes <= buffer->capacity) return SUCCEEDED;
    free(buffer->data);
    *buffer = (host_buffer){allocate_large(bytes ? bytes : 1), bytes};
    if (!buffer->data) return FAIL(FAILED, "the host has no memory for %zu bytes", bytes);
    return SUCCEEDED;
}

ndcl_array stand_in(ndcl_type type, ndcl_shape shape)
{
    static const max_align_t nothing;
    return ndcl_host(&nothing, type, shape);
}

bool is_addressable(ndcl_type type, ndcl_shape shape)
{
    return ndcl_count(stand_in(type, shape)) >= 0;
}

size_t bytes_of(ndcl_array array)
{
    return (size_t)ndcl_count(array) * ndcl_type_size((ndcl_type)array.type);
}

bool is_row_major(ndcl_array view)
{
    int64_t expected = 1;
    for (int axis = view.rank - 1; axis >= 0; expected *= view.shape[axis--])
        if (view.shape[axis] > 1 && view.strides[axis] != expected) return false;
    return true;
}

three_axes around_axes(ndcl_shape shape, int first, int count)
{
    three_axes lengths = {1, 1, 1};
    for (int axis = 0; axis < shape.rank; axis++) {
        if (axis < first)
            lengths.outer *= shape.length[axis];
        else if (axis < first + count)
            lengths.length *= shape.length[axis];
        else
            lengths.inner *= shape.length[axis];
    }
    return lengths;
}

void gather(void *target, const ndcl_array *view, size_t size)
{
    const int64_t count = ndcl_count(*view);
    int64_t index[NDCL_MAX_RANK] = {0};
    int64_t offset = view->offset;
    for (int64_t i = 0; i < count; i++) {
        memcpy((char *)target + (size_t)i * size,
               (const char *)view->payload.host + offset * (int64_t)size, size);
        for (int axis = view->rank - 1; axis >= 0; axis--) {
            if (++index[axis] < view->shape[axis]) {
                offset += view->strides[axis];
                break;
            }
            offset -= (view->shape[axis] - 1) * view->strides[axis];
            index[axis] = 0;
        }
    }
}
