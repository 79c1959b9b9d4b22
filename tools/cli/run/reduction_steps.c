#include "cli/run/reduction_steps.h"

#include "cli/run/arguments.h"

// Takes the axes out of the trace, and gives the shape that remains.
static ndcl_shape lose_axes(workpiece *work, ndcl_axes axes)
{
    int destination[NDCL_MAX_RANK] = {0};
    for (int i = 0; i < axes.count; i++)
        destination[axes.axis[i]] = AXIS_LOST;
    ndcl_shape shape = {0};
    for (int axis = 0; axis < work->view.rank; axis++) {
        if (destination[axis] == AXIS_LOST) continue;
        destination[axis] = (int)shape.rank;
        shape.length[shape.rank++] = work->view.shape[axis];
    }
    trace_move(&work->trace, destination);
    return shape;
}

static value_change change_of(ndcl_reduction reduction)
{
    switch (reduction) {
    case NDCL_MIN:
    case NDCL_MAX:
    case NDCL_NANMIN:
    case NDCL_NANMAX:
        return VALUES_PICKED;
    case NDCL_MEAN:
    case NDCL_NANMEAN:
        return VALUES_AVERAGED;
    case NDCL_STD:
        return VALUES_SPREAD;
    case NDCL_SUM:
    case NDCL_NANSUM:
        return VALUES_SUMMED;
    default:
        return VALUES_REPLACED;
    }
}

static ndcl_type result_type(const step *s, const workpiece *work)
{
    return ndcl_reduction_type(s->reduction, (ndcl_type)work->view.type);
}

exit_status apply_reduction(const step *s, workpiece *work)
{
    ndcl_axes axes;
    TRY(parse_axes(s, work, &axes));
    const ndcl_shape shape = lose_axes(work, axes);
    trace_values(&work->trace, change_of(s->reduction));
    if (!work->stream) return pretend_result(s, work, result_type(s, work), shape);

    ndcl_array result = {0};
    const ndcl_status status =
        ndcl_reduce(work->stream, ndcl_new(&result), s->reduction, work->view, axes, NULL);
    return take_result(s, work, status, &result);
}

exit_status apply_scan(const step *s, workpiece *work)
{
    ndcl_axes axes;
    TRY(parse_axes(s, work, &axes));
    if (axes.count != 1) return REFUSE(s, "a scan takes one axis, not %d", axes.count);
    trace_values(&work->trace, change_of(s->reduction));
    if (!work->stream)
        return pretend_result(s, work, result_type(s, work), ndcl_shape_of(work->view));

    ndcl_array result = {0};
    const ndcl_status status =
        ndcl_scan(work->stream, ndcl_new(&result), s->reduction, work->view, axes.axis[0], NULL);
    return take_result(s, work, status, &result);
}

static exit_status parse_comparison(const step *s, item piece, ndcl_comparison *comparison)
{
    static const char *const names[] = {[NDCL_GT] = "gt", [NDCL_GE] = "ge", [NDCL_LT] = "lt",
                                        [NDCL_LE] = "le", [NDCL_EQ] = "eq", [NDCL_NE] = "ne"};
    for (*comparison = NDCL_GT; *comparison <= NDCL_NE; ++*comparison)
        if (item_is(piece, names[*comparison])) return SUCCEEDED;
    return REFUSE(s, "unknown test \"%.*s\"; the tests are gt ge lt le eq ne", piece.length,
                  piece.text);
}

static exit_status apply_find(const step *s, workpiece *work, bool last)
{
    item_list list;
    int axis;
    ndcl_comparison comparison;
    ndcl_array threshold;
    TRY(split_argument(s, &list));
    if (list.count != 3) return REFUSE(s, "expected %s", "an axis, a test and a value: 1,gt,0.5");
    TRY(parse_axis(s, list.items[0], work, &axis));
    TRY(parse_comparison(s, list.items[1], &comparison));
    TRY(parse_scalar(s, list.items[2], (ndcl_type)work->view.type, &threshold));

    const ndcl_axes axes = NDCL_AXES(axis);
    const ndcl_shape shape = lose_axes(work, axes);
    trace_values(&work->trace, VALUES_REPLACED);
    if (!work->stream) return pretend_result(s, work, NDCL_I64, shape);

    ndcl_array result = {0};
    const ndcl_find_options options = {sizeof options, .last = last};
    const ndcl_status status = ndcl_find(work->stream, ndcl_new(&result), work->view, comparison,
                                         threshold, axes, &options);
    return take_result(s, work, status, &result);
}

exit_status apply_find_first(const step *s, workpiece *work)
{
    return apply_find(s, work, false);
}

exit_status apply_find_last(const step *s, workpiece *work)
{
    return apply_find(s, work, true);
}
