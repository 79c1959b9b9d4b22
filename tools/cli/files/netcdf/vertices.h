// The order of a cell's vertices in a variable of bounds. CF 7.1 ties it to the direction of the
// axes, so that neighbouring cells share vertices at known places.
#pragma once

#include "cli/files/netcdf/references.h"

enum { MAX_VERTICES = 4 };

typedef struct {
    int count;              // 0 if they keep their order.
    int from[MAX_VERTICES]; // The old place of each.
} vertex_order;

// For any of the `carried` variables, whose own trace is `t`.
vertex_order order_vertices(const variable *v, const trace *t, const variable_list *carried);

// The vertices are the last axis of `count` row-major elements.
void reorder_vertices(const vertex_order *order, void *elements, size_t count, size_t size);
