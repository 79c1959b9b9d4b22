#include "cli/files/trace.h"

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

region region_of(const trace *t)
{
    region part = {.shape.rank = t->rank};
    for (int d = 0; d < t->rank; d++) {
        const dimension_trace *dimension = &t->dimensions[d];
        const int64_t last = dimension->start + (dimension->length - 1) * dimension->step;
        part.shape.length[d] = dimension->length;
        part.start[d] = dimension->step < 0 ? last : dimension->start;
        part.step[d] = dimension->step < 0 ? -dimension->step : dimension->step;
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
