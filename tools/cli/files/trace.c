#include "cli/files/trace.h"

#include <stdlib.h>
#include <string.h>

trace untouched_trace(ndcl_shape shape)
{
    trace t = {.rank = (int)shape.rank};
    for (int d = 0; d < t.rank; d++)
        t.dimensions[d] = (dimension_trace){.axis = d, .step = 1, .length = shape.length[d]};
    return t;
}

int dimension_along(const trace *t, int axis)
{
    for (int d = 0; d < t->rank; d++)
        if (t->dimensions[d].axis == axis) return d;
    return -1;
}

void trace_values(trace *t, value_change change)
{
    if (change > t->values) t->values = change;
}

void trace_move(trace *t, const int *destination)
{
    for (int d = 0; d < t->rank; d++)
        if (t->dimensions[d].axis >= 0) t->dimensions[d].axis = destination[t->dimensions[d].axis];
}

void trace_slice(trace *t, int axis, int64_t start, int64_t step, int64_t length)
{
    const int d = dimension_along(t, axis);
    if (d < 0) return;
    dimension_trace *dimension = &t->dimensions[d];
    dimension->start = length ? dimension->start + start * dimension->step : 0;
    // A step that is never taken may be of any size.
    dimension->step = length > 1 ? dimension->step * step : 1;
    dimension->length = length;
}

static int64_t file_index(const dimension_trace *dimension, int64_t i)
{
    const int64_t place = dimension->start + i * dimension->step;
    return dimension->table ? dimension->table[place] : place;
}

bool trace_indices(trace *t, int axis, const int64_t *indices, int64_t count)
{
    const int d = dimension_along(t, axis);
    if (d < 0) return true;
    int64_t *table = calloc((size_t)count + 1, sizeof *table);
    if (!table) return false;
    const dimension_trace old = t->dimensions[d];
    for (int64_t i = 0; i < count; i++)
        table[i] = file_index(&old, indices[i]);
    t->dimensions[d] =
        (dimension_trace){axis, 0, 1, count, table, is_backward(&old), old.is_picked};
    free(old.table);
    return true;
}

void free_tables(trace *t)
{
    for (int d = 0; d < t->rank; d++) {
        free(t->dimensions[d].table);
        t->dimensions[d].table = NULL;
    }
}

bool is_backward(const dimension_trace *dimension)
{
    if (!dimension->table) return dimension->step < 0;
    bool rises = false, falls = false;
    for (int64_t i = 1; i < dimension->length; i++) {
        rises |= file_index(dimension, i) > file_index(dimension, i - 1);
        falls |= file_index(dimension, i) < file_index(dimension, i - 1);
    }
    return rises != falls ? falls : dimension->was_backward != (dimension->step < 0);
}

bool is_cut(const dimension_trace *dimension, int64_t length)
{
    return dimension->is_picked || dimension->length < length;
}

// A dimension with no table, which holds all the indices of this one.
static dimension_trace span_of(const dimension_trace *dimension)
{
    if (!dimension->table) return *dimension;
    if (!dimension->length) return (dimension_trace){.step = 1};
    int64_t least = INT64_MAX, greatest = 0;
    for (int64_t i = 0; i < dimension->length; i++) {
        const int64_t index = file_index(dimension, i);
        if (index < least) least = index;
        if (index > greatest) greatest = index;
    }
    return (dimension_trace){.start = least, .step = 1, .length = greatest - least + 1};
}

region region_of(const trace *t)
{
    region part = {.shape.rank = t->rank};
    for (int d = 0; d < t->rank; d++) {
        const dimension_trace span = span_of(&t->dimensions[d]);
        part.shape.length[d] = span.length;
        part.start[d] = span.step < 0 ? file_index(&span, span.length - 1) : span.start;
        part.step[d] = span.step < 0 ? -span.step : span.step;
    }
    return part;
}

ndcl_array arrange_region(ndcl_array elements, const trace *t)
{
    ndcl_axes order = {0};
    for (int d = 0; d < t->rank; d++) {
        const int axis = order.count;
        if (t->dimensions[d].axis == AXIS_SELECTED) {
            elements = ndcl_select(elements, axis, 0);
            continue;
        }
        if (t->dimensions[d].step < 0) elements = ndcl_flip(elements, NDCL_AXES(axis));
        order.axis[t->dimensions[d].axis] = order.count++;
    }
    return ndcl_permute(elements, order);
}

// Returns the end of what it wrote.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the rank.
static char *gather_from(char *target, const char *elements, size_t size, const trace *t,
                         const region *part, int axis)
{
    const int d = dimension_along(t, axis);
    if (d < 0) return (char *)memcpy(target, elements, size) + size;
    int64_t stride = (int64_t)size;
    for (int later = d + 1; later < t->rank; later++)
        stride *= part->shape.length[later];
    for (int64_t i = 0; i < t->dimensions[d].length; i++) {
        const int64_t place = (file_index(&t->dimensions[d], i) - part->start[d]) / part->step[d];
        target = gather_from(target, elements + place * stride, size, t, part, axis + 1);
    }
    return target;
}

void gather_region(void *target, const void *elements, size_t size, const trace *t)
{
    const region part = region_of(t);
    gather_from(target, elements, size, t, &part, 0);
}
