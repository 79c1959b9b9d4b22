// The views that add axes or take them away.
#include "base/integers.h"
#include "view/array.h"
#include "view/axes.h"

static void append_axis(ndcl_array *view, int64_t length, int64_t stride)
{
    view->shape[view->rank] = length;
    view->strides[view->rank++] = stride;
}

static ndcl_array without_axes(const ndcl_array *array, axis_set dropped)
{
    ndcl_array view = *array;
    view.rank = 0;
    for (int axis = 0; axis < array->rank; axis++) {
        view.shape[axis] = view.strides[axis] = 0;
        if (!has_axis(dropped, axis)) append_axis(&view, array->shape[axis], array->strides[axis]);
    }
    return view;
}

static fault find_room(const ndcl_array *array, int64_t added)
{
    if (added < 0 || added > NDCL_MAX_RANK) return (fault){FAULT_AXIS_COUNT, added, 0};
    const int64_t rank = array->rank + added;
    return rank > NDCL_MAX_RANK ? (fault){FAULT_RANK, rank, 0} : NO_FAULT;
}

ndcl_array ndcl_expand_dims(ndcl_array array, ndcl_axes axes)
{
    if (!begin_view(&array, NULL)) return array;
    fault found = axes.all ? (fault){FAULT_NEW_AXES_UNLISTED, 0, 0} : find_room(&array, axes.count);
    if (!found.reason) found = normalise_axes(&axes, array.rank + axes.count);
    if (found.reason == FAULT_AXIS_RANGE)
        found = (fault){FAULT_NEW_AXIS_RANGE, found.value, array.rank + axes.count};
    if (found.reason) return error_view(&array, found);

    ndcl_array view = array;
    view.rank += axes.count;
    const axis_set added = set_of_axes(&axes);
    // A new axis has the stride that keeps a row-major array so.
    int64_t stride = 1;
    for (int axis = view.rank - 1, old = array.rank - 1; axis >= 0; axis--) {
        const bool is_new = has_axis(added, axis);
        view.shape[axis] = is_new ? 1 : array.shape[old];
        view.strides[axis] = is_new ? stride : array.strides[old--];
        if (view.strides[axis] == stride) stride *= larger(view.shape[axis], 1);
    }
    return view;
}

ndcl_array ndcl_squeeze(ndcl_array array, ndcl_axes axes)
{
    const bool drops_any = axes.all;
    if (!begin_view(&array, &axes)) return array;

    axis_set dropped = 0;
    for (int i = 0; i < axes.count; i++) {
        const int axis = axes.axis[i];
        if (array.shape[axis] == 1)
            dropped |= only_axis(axis);
        else if (!drops_any)
            return error_view(&array, (fault){FAULT_SQUEEZE, axis, 0});
    }
    return without_axes(&array, dropped);
}

ndcl_array ndcl_diagonal(ndcl_array array, int64_t offset, int row_axis, int column_axis)
{
    ndcl_axes plane = {.count = 2, .axis = {row_axis, column_axis}};
    if (!begin_view(&array, &plane)) return array;

    const int64_t rows = array.shape[plane.axis[0]], down = array.strides[plane.axis[0]];
    const int64_t columns = array.shape[plane.axis[1]], across = array.strides[plane.axis[1]];
    offset = clamp(offset, -rows, columns);
    const int64_t row = larger(-offset, 0), column = larger(offset, 0);
    const int64_t length = smaller(rows - row, columns - column);

    ndcl_array view = without_axes(&array, set_of_axes(&plane));
    if (length > 0) view.offset += row * down + column * across;
    append_axis(&view, length, length > 1 ? down + across : 1);
    return view;
}

ndcl_array ndcl_sliding_windows(ndcl_array array, ndcl_shape window, ndcl_axes axes)
{
    if (!begin_view(&array, axes.all ? &axes : NULL)) return array;
    fault found = find_room(&array, axes.count);
    if (!found.reason && window.rank != axes.count)
        found = (fault){FAULT_WINDOW_COUNT, window.rank, axes.count};
    if (found.reason) return error_view(&array, found);

    // An axis may be named again, so each is checked alone.
    ndcl_array view = array;
    for (int i = 0; i < axes.count; i++) {
        ndcl_axes along = {.count = 1, .axis = {axes.axis[i]}};
        if (!begin_view(&array, &along)) return array;

        const int axis = along.axis[0];
        if (window.length[i] < 0 || window.length[i] > view.shape[axis])
            return error_view(&array, (fault){FAULT_WINDOW, window.length[i], axis});
        view.shape[axis] -= window.length[i] - 1;
        append_axis(&view, window.length[i], array.strides[axis]);
    }
    // There are more elements than before, and may be too many.
    found = find_fault(&view);
    return found.reason ? error_view(&view, found) : view;
}
