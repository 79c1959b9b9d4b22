// Arrays in the host's memory.
#pragma once

#include "cli/command.h"

// Serves the input and then the result, since fresh pages cost as much as a copy. Free `data`.
typedef struct {
    void *data;
    size_t capacity;
} host_buffer;

// The contents are not kept.
exit_status reserve_host_buffer(host_buffer *buffer, size_t bytes);

// A row-major array without elements, on which views can be tried.
ndcl_array stand_in(ndcl_type type, ndcl_shape shape);

// Whether an array of this shape has a size that 63 bits can hold.
bool is_addressable(ndcl_type type, ndcl_shape shape);

size_t bytes_of(ndcl_array array);

bool is_row_major(ndcl_array view);

// A row-major array seen as three axes, of which the middle one stands for `count` of its own.
typedef struct {
    int64_t outer, length, inner;
} three_axes;

three_axes around_axes(ndcl_shape shape, int first, int count);

// Copies the elements of a host view, each of `size` bytes, to `target` in row-major order.
void gather(void *target, const ndcl_array *view, size_t size);
