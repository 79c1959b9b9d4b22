#include "cli/run/steps/view_steps.h"

#include "cli/run/missing/mask.h"
#include "cli/run/steps/arguments.h"

static exit_status check_view(const step *s, ndcl_array view)
{
    return ndcl_check(view) ? REFUSE(s, "%s", library_reason()) : SUCCEEDED;
}

static exit_status take_view(const step *s, workpiece *work, ndcl_array view)
{
    TRY(check_view(s, view));
    work->view = view;
    return SUCCEEDED;
}

static void trace_flip(workpiece *work, ndcl_axes axes)
{
    for (int i = 0; i < axes.count; i++) {
        const int64_t length = work->view.shape[axes.axis[i]];
        trace_slice(&work->trace, axes.axis[i], length - 1, -1, length);
    }
}

static exit_status slice_axis(const step *s, workpiece *work, int axis, subscript range)
{
    const ndcl_array before = work->view;
    TRY(take_view(s, work,
                  range.is_index ? ndcl_select(before, axis, range.start)
                                 : ndcl_slice(before, axis, range.start, range.stop, range.step)));

    // The same cut of a plain row has the first index as its offset.
    const ndcl_array row = stand_in(NDCL_U8, NDCL_SHAPE(before.shape[axis]));
    const ndcl_array cut = range.is_index ? ndcl_select(row, 0, range.start)
                                          : ndcl_slice(row, 0, range.start, range.stop, range.step);
    trace_slice(&work->trace, axis, cut.offset, range.step, ndcl_count(cut));
    if (ndcl_count(cut) < before.shape[axis]) trace_values(&work->trace, VALUES_SLICED);
    if (!range.is_index) return SUCCEEDED;

    int destination[NDCL_MAX_RANK];
    for (int i = 0; i < before.rank; i++)
        destination[i] = i == axis ? AXIS_SELECTED : i - (i > axis);
    trace_move(&work->trace, destination);
    return SUCCEEDED;
}

exit_status apply_slice(const step *s, workpiece *work)
{
    item_list list;
    TRY(split_argument(s, &list));
    int ellipses = 0;
    for (int i = 0; i < list.count; i++)
        ellipses += item_is(list.items[i], "...");
    if (ellipses > 1) return REFUSE(s, "only one %s is allowed", "\"...\"");
    const int unmentioned = work->view.rank - (list.count - ellipses);
    if (unmentioned < 0) return REFUSE(s, "too many indices for %d axes", work->view.rank);

    for (int i = 0, axis = 0; i < list.count; i++) {
        if (item_is(list.items[i], "...")) {
            axis += unmentioned;
            continue;
        }
        subscript range;
        TRY(parse_subscript(s, list.items[i], &range));
        TRY(slice_axis(s, work, axis, range));
        axis += !range.is_index;
    }
    return SUCCEEDED;
}

static exit_status permute(const step *s, workpiece *work, ndcl_axes order)
{
    TRY(take_view(s, work, ndcl_permute(work->view, order)));
    int destination[NDCL_MAX_RANK];
    for (int i = 0; i < order.count; i++)
        destination[order.axis[i]] = i;
    trace_move(&work->trace, destination);
    return SUCCEEDED;
}

exit_status apply_permute(const step *s, workpiece *work)
{
    ndcl_axes order;
    TRY(parse_axes(s, work, &order));
    return permute(s, work, order);
}

exit_status apply_transpose(const step *s, workpiece *work)
{
    ndcl_axes order = {.count = work->view.rank};
    for (int i = 0; i < order.count; i++)
        order.axis[i] = order.count - 1 - i;
    return permute(s, work, order);
}

// Axes at either end that keep their lengths keep their indices too, and so their dimensions.
static void trace_reshape(trace *t, const ndcl_array *from, const ndcl_array *to)
{
    int destination[NDCL_MAX_RANK];
    int front = 0;
    for (; front < from->rank && front < to->rank && from->shape[front] == to->shape[front];
         front++)
        destination[front] = front;
    bool is_kept = true;
    for (int axis = from->rank - 1; axis >= front; axis--) {
        const int moved = axis + to->rank - from->rank;
        is_kept = is_kept && moved >= front && from->shape[axis] == to->shape[moved];
        destination[axis] = is_kept ? moved : AXIS_LOST;
    }
    trace_move(t, destination);
}

exit_status apply_reshape(const step *s, workpiece *work)
{
    item_list list;
    int64_t lengths[MAX_ITEMS];
    TRY(split_argument(s, &list));
    for (int i = 0; i < list.count; i++)
        TRY(parse_integer(s, list.items[i], &lengths[i]));
    const ndcl_shape shape = ndcl_make_shape(list.count, lengths);

    const ndcl_type type = (ndcl_type)work->view.type;
    const ndcl_array reshaped = ndcl_reshape(stand_in(type, ndcl_shape_of(work->view)), shape);
    TRY(check_view(s, reshaped));
    trace_reshape(&work->trace, &work->view, &reshaped);
    if (ndcl_reshape(work->view, shape).kind == NDCL_KIND_ERROR) TRY(copy_workpiece(work, type));
    return take_view(s, work, ndcl_reshape(work->view, shape));
}

exit_status apply_flip(const step *s, workpiece *work)
{
    ndcl_axes axes;
    TRY(parse_axes(s, work, &axes));
    trace_flip(work, axes);
    return take_view(s, work, ndcl_flip(work->view, axes));
}

exit_status apply_reverse(const step *s, workpiece *work)
{
    ndcl_axes axes;
    TRY(parse_axes(s, work, &axes));
    trace_flip(work, axes);
    if (!work->stream) return SUCCEEDED;
    TRY(checked(ndcl_reverse(work->stream, work->view, axes)));
    return move_mask(work, work->view, ndcl_flip(work->view, axes), ndcl_count(work->owner));
}

exit_status apply_rot90(const step *s, workpiece *work)
{
    item_list list;
    int64_t count;
    int from = 0, to = 1;
    TRY(split_argument(s, &list));
    if (list.count != 1 && list.count != 3) return refuse_syntax(s);
    TRY(parse_integer(s, list.items[0], &count));
    if (list.count == 3) {
        TRY(parse_axis(s, list.items[1], work, &from));
        TRY(parse_axis(s, list.items[2], work, &to));
    }
    const int turns = (int)(count % 4 + 4) % 4;
    TRY(check_view(s, ndcl_rot90(work->view, turns, from, to)));

    // A quarter turn flips one axis and swaps the two.
    int swap[NDCL_MAX_RANK];
    for (int axis = 0; axis < work->view.rank; axis++)
        swap[axis] = axis;
    swap[from] = to;
    swap[to] = from;
    for (int turn = 0; turn < turns; turn++) {
        trace_flip(work, NDCL_AXES(to));
        trace_move(&work->trace, swap);
        work->view = ndcl_rot90(work->view, 1, from, to);
    }
    return SUCCEEDED;
}
