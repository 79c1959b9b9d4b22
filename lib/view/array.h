// Checking arrays, and the facts that follow from their shape and strides.
#pragma once

#include "base/types.h"
#include "view/text/shape_text.h"

// The offsets of a view's lowest and highest element.
typedef struct {
    int64_t first;
    int64_t last;
} extent;

// Fails unless `array` is of that kind and sound. The other functions here take sound arrays.
ndcl_status check_array(const char *name, const ndcl_array *array, ndcl_kind kind);

// A row-major layout of that kind with no memory behind it yet, or an error view.
ndcl_array row_major(ndcl_kind kind, int type, ndcl_shape shape);

static inline int64_t element_count(const ndcl_array *array)
{
    int64_t count = 1;
    for (int axis = 0; axis < array->rank; axis++)
        count *= array->shape[axis];
    return count;
}

static inline int64_t element_width(const ndcl_array *array)
{
    return describe_type(array->type)->width;
}

bool same_shape(const ndcl_shape *a, const ndcl_shape *b);
bool has_shape(const ndcl_array *array, const ndcl_shape *shape);

// Whether the elements follow each other in row-major order, with no gaps.
bool is_one_run(const ndcl_array *array);

// Keeps `length` indices of the axis, from `start` on.
static inline void narrow_axis(ndcl_array *array, int axis, int64_t start, int64_t length)
{
    array->offset += start * array->strides[axis];
    array->shape[axis] = length;
}

// `array` must not be empty.
extent extent_of(const ndcl_array *array);
