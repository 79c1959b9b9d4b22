// The views that reorder or pick elements along existing axes.
#include "base/integers.h"
#include "view/axes.h"

static void flip_axis(ndcl_array *array, int axis)
{
    array->offset += larger(array->shape[axis] - 1, 0) * array->strides[axis];
    array->strides[axis] = -array->strides[axis];
}

static void swap_axes(ndcl_array *array, int a, int b)
{
    const int64_t length = array->shape[a], stride = array->strides[a];
    array->shape[a] = array->shape[b];
    array->strides[a] = array->strides[b];
    array->shape[b] = length;
    array->strides[b] = stride;
}

ndcl_array ndcl_flip(ndcl_array array, ndcl_axes axes)
{
    if (!begin_view(&array, &axes)) return array;
    for (int i = 0; i < axes.count; i++)
        flip_axis(&array, axes.axis[i]);
    return array;
}

ndcl_array ndcl_permute(ndcl_array array, ndcl_axes order)
{
    if (!begin_view(&array, &order)) return array;
    if (order.count != array.rank)
        return error_view(&array, (fault){FAULT_PERMUTATION, order.count, 0});

    ndcl_array view = array;
    for (int axis = 0; axis < array.rank; axis++) {
        view.shape[axis] = array.shape[order.axis[axis]];
        view.strides[axis] = array.strides[order.axis[axis]];
    }
    return view;
}

ndcl_array ndcl_moveaxis(ndcl_array array, ndcl_axes from, ndcl_axes to)
{
    if (!begin_view(&array, &from) || !begin_view(&array, &to)) return array;
    if (from.count != to.count)
        return error_view(&array, (fault){FAULT_MOVE_COUNT, from.count, to.count});

    ndcl_axes order = {.count = array.rank};
    for (int i = 0; i < from.count; i++)
        order.axis[to.axis[i]] = from.axis[i];
    const axis_set moved = set_of_axes(&from), taken = set_of_axes(&to);
    for (int axis = 0, place = 0; axis < array.rank; axis++) {
        if (has_axis(moved, axis)) continue;
        while (has_axis(taken, place))
            place++;
        order.axis[place++] = axis;
    }
    return ndcl_permute(array, order);
}

ndcl_array ndcl_transpose(ndcl_array array)
{
    if (!begin_view(&array, NULL)) return array;
    for (int axis = 0; axis < array.rank / 2; axis++)
        swap_axes(&array, axis, array.rank - 1 - axis);
    return array;
}

ndcl_array ndcl_rot90(ndcl_array array, int turns, int from, int to)
{
    ndcl_axes plane = {.count = 2, .axis = {from, to}};
    if (!begin_view(&array, &plane)) return array;
    for (int turn = 0; turn < (turns % 4 + 4) % 4; turn++) {
        flip_axis(&array, plane.axis[1]);
        swap_axes(&array, plane.axis[0], plane.axis[1]);
    }
    return array;
}

// A backward slice runs from length - 1 down to -1, a forward one from 0 up to length.
static int64_t resolve_bound(int64_t bound, int64_t omitted, int64_t length, bool backwards)
{
    if (bound == NDCL_OMIT) return omitted;
    return clamp(bound < 0 ? bound + length : bound, -backwards, length - backwards);
}

ndcl_array ndcl_slice(ndcl_array array, int axis, int64_t start, int64_t stop, int64_t step)
{
    ndcl_axes along = {.count = 1, .axis = {axis}};
    if (!begin_view(&array, &along)) return array;
    if (step == 0) return error_view(&array, (fault){FAULT_ZERO_STEP, 0, 0});
    if (step == NDCL_OMIT) step = 1;

    axis = along.axis[0];
    const int64_t length = array.shape[axis];
    const bool backwards = step < 0;
    start = resolve_bound(start, backwards ? length - 1 : 0, length, backwards);
    stop = resolve_bound(stop, backwards ? -1 : length, length, backwards);

    const int64_t distance = backwards ? start - stop : stop - start;
    const int64_t count = distance > 0 ? (distance - 1) / magnitude(step) + 1 : 0;
    array.shape[axis] = count;
    if (count > 0) array.offset += start * array.strides[axis];
    // A step that is never taken may be large enough to overflow.
    if (count > 1) array.strides[axis] *= step;
    return array;
}

ndcl_span ndcl_make_span(int64_t start, int64_t stop, int64_t step)
{
    return (ndcl_span){start, stop, step};
}

ndcl_array ndcl_slice_spans(ndcl_array array, int count, const ndcl_span *spans)
{
    if (!begin_view(&array, NULL)) return array;
    if (count < 0 || count > array.rank)
        return error_view(&array, (fault){FAULT_SPAN_COUNT, count, 0});
    if (count && !spans) return error_view(&array, (fault){FAULT_NULL_SPANS, 0, 0});

    for (int axis = 0; axis < count; axis++)
        array = ndcl_slice(array, axis, spans[axis].start, spans[axis].stop, spans[axis].step);
    return array;
}

ndcl_array ndcl_select(ndcl_array array, int axis, int64_t index)
{
    ndcl_axes along = {.count = 1, .axis = {axis}};
    if (!begin_view(&array, &along)) return array;

    axis = along.axis[0];
    const int64_t length = array.shape[axis];
    if (index < -length || index >= length)
        return error_view(&array, (fault){FAULT_INDEX, index, axis});

    array.offset += (index < 0 ? index + length : index) * array.strides[axis];
    array.rank--;
    for (; axis < array.rank; axis++)
        swap_axes(&array, axis, axis + 1);
    array.shape[array.rank] = array.strides[array.rank] = 0;
    return array;
}
