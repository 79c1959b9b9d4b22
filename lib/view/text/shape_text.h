// A shape or strides as text, for messages.
#pragma once

#include <ndcl.h>

typedef struct {
    char text[NDCL_MAX_RANK * 22 + 8];
} shape_text;

// As Python prints it: "(4, 3)", "(4,)" or "()".
shape_text format_shape(int64_t rank, const int64_t *lengths);

static inline shape_text format_shape_of(const ndcl_array *array)
{
    return format_shape(array->rank, array->shape);
}
