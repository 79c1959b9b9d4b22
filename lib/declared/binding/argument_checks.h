// Whether arguments agree with a declaration and with each other.
#pragma once

#include "declared/binding/arguments.h"

// Sets the list's program.
ndcl_status bind_types(argument_list *list);

// Sets the list's shape.
ndcl_status bind_shape(argument_list *list);

// The axes of an argument that are not whole.
typedef struct {
    int first, count;
} axis_range;

static inline axis_range mapped_axes(const parameter *declared, const ndcl_array *view)
{
    return (axis_range){declared->whole_axes_trail ? 0 : declared->whole_axes,
                        view->rank - declared->whole_axes};
}

static inline int first_whole_axis(const parameter *declared, const ndcl_array *view)
{
    return declared->whole_axes_trail ? view->rank - declared->whole_axes : 0;
}
