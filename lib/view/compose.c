#include "view/compose.h"

#include "base/integers.h"

#include <string.h>

bool same_layout(const ndcl_array *a, const ndcl_array *b)
{
    if (a->rank != b->rank || a->offset != b->offset || element_width(a) != element_width(b))
        return false;
    for (int axis = 0; axis < a->rank; axis++) {
        if (a->shape[axis] != b->shape[axis] || a->strides[axis] != b->strides[axis]) return false;
    }
    return true;
}

// An axis of the array, and the indices along it that the view reaches.
typedef struct {
    int64_t length, stride;
    int64_t start, lowest, highest;
} reached_axis;

// The innermost first. Neighbours that are one run in memory become one axis.
static int merge_axes(const ndcl_array *array, reached_axis *axes)
{
    int count = 0;
    for (int axis = array->rank - 1; axis >= 0; axis--) {
        if (array->shape[axis] == 1) continue;
        if (count && array->strides[axis] == axes[count - 1].stride * axes[count - 1].length)
            axes[count - 1].length *= array->shape[axis];
        else
            axes[count++] = (reached_axis){array->shape[axis], .stride = array->strides[axis]};
    }
    return count;
}

// A step along an axis of the view changes the array's indices by fixed amounts, for as long as
// none of them leaves its range.
bool compose_views(ndcl_array *array, const ndcl_array *view)
{
    reached_axis axes[NDCL_MAX_RANK];
    const int count = element_count(view) ? merge_axes(array, axes) : 0;
    int64_t offset = array->offset, strides[NDCL_MAX_RANK] = {0}, rest = view->offset;
    for (reached_axis *own = axes; own < axes + count; rest /= own->length, own++) {
        own->start = own->lowest = own->highest = rest % own->length;
        offset += own->start * own->stride;
    }
    for (int axis = 0; axis < view->rank; axis++) {
        if (view->shape[axis] <= 1) continue;
        rest = view->offset + view->strides[axis];
        for (reached_axis *own = axes; own < axes + count; rest /= own->length, own++) {
            const int64_t step = rest % own->length - own->start;
            int64_t reach;
            if (multiply_overflows(step, view->shape[axis] - 1, &reach)) return false;
            *(step < 0 ? &own->lowest : &own->highest) += reach;
            if (own->lowest < 0 || own->highest >= own->length) return false;
            strides[axis] += step * own->stride;
        }
    }
    array->rank = view->rank;
    array->offset = offset;
    memcpy(array->shape, view->shape, sizeof array->shape);
    memcpy(array->strides, strides, sizeof array->strides);
    return true;
}
