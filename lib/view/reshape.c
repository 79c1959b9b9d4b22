// The views that give an array a new shape.
#include "base/integers.h"
#include "view/array.h"
#include "view/fault.h"

// The memory of `array` under a new shape, with row-major strides for the caller to correct.
static ndcl_array with_shape(const ndcl_array *array, ndcl_shape shape)
{
    const fault found = find_fault(array);
    if (found.reason) return error_view(array, found);

    ndcl_array view = row_major((ndcl_kind)array->kind, array->type, shape);
    if (view.kind == NDCL_KIND_ERROR) return view;

    view.flags = array->flags & ~NDCL_FLAG_OWNER;
    view.offset = array->offset;
    view.payload = array->payload;
    return view;
}

ndcl_array ndcl_broadcast(ndcl_array array, ndcl_shape shape)
{
    ndcl_array view = with_shape(&array, shape);
    if (view.kind == NDCL_KIND_ERROR) return view;
    if (view.rank < array.rank) return shape_error_view(&array, FAULT_BROADCAST, &shape);

    for (int axis = 0; axis < view.rank; axis++) {
        const int old = axis - (view.rank - array.rank);
        if (old >= 0 && array.shape[old] == view.shape[axis])
            view.strides[axis] = array.strides[old];
        else if (old < 0 || array.shape[old] == 1)
            view.strides[axis] = 0;
        else
            return shape_error_view(&array, FAULT_BROADCAST, &shape);
    }
    return view;
}

// Replaces a length of -1. Returns whether the shape then holds exactly `count` elements.
static bool infer_length(ndcl_shape *shape, int64_t count)
{
    int64_t *unknown = NULL;
    int64_t known = 1;
    for (int axis = 0; axis < shape->rank; axis++) {
        int64_t *length = &shape->length[axis];
        if (*length == -1 && !unknown)
            unknown = length;
        else if (*length < 0 || multiply_overflows(known, *length, &known))
            return false;
    }
    if (!unknown) return known == count;
    if (known == 0 || count % known != 0) return false;
    *unknown = count / known;
    return true;
}

// From the innermost outwards, each new axis takes its length out of a run of evenly spaced
// elements. A run that it does not divide must continue into the next old axis.
static bool find_strides(ndcl_array *view, const ndcl_array *array)
{
    int old = array->rank;
    int64_t run = 1, stride = 1;
    for (int axis = view->rank - 1; axis >= 0; axis--) {
        const int64_t length = view->shape[axis];
        while (run % length != 0 && old-- > 0) {
            if (array->shape[old] == 1) continue;
            if (run == 1) stride = array->strides[old];
            if (array->strides[old] != stride * run) return false;
            run *= array->shape[old];
        }
        view->strides[axis] = stride;
        run /= length;
        if (run > 1) stride *= length;
    }
    return true;
}

ndcl_array ndcl_reshape(ndcl_array array, ndcl_shape shape)
{
    if (find_fault(&array).reason || shape.rank < 0 || shape.rank > NDCL_MAX_RANK)
        return with_shape(&array, shape);

    const int64_t count = element_count(&array);
    if (!infer_length(&shape, count)) return shape_error_view(&array, FAULT_RESHAPE_COUNT, &shape);

    ndcl_array view = with_shape(&array, shape);
    if (view.kind == NDCL_KIND_ERROR || count == 0 || find_strides(&view, &array)) return view;
    return shape_error_view(&array, FAULT_RESHAPE_COPY, &shape);
}
