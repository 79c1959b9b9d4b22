#include "cli/run/steps/order_steps.h"

#include "cli/run/missing/gaps.h"
#include "cli/run/missing/mask.h"
#include "cli/run/missing/sorting.h"
#include "cli/run/steps/arguments.h"

#include <inttypes.h>
#include <ndcl_sort.h>
#include <stdlib.h>

// An axis that is put in order has no coordinates, since each line has an order of its own.
static exit_status parse_ordered_axis(const step *s, item piece, workpiece *work, int *axis)
{
    TRY(parse_axis(s, piece, work, axis));
    const int dimension = dimension_along(&work->trace, *axis);
    if (dimension >= 0) work->trace.dimensions[dimension].axis = AXIS_LOST;
    return SUCCEEDED;
}

static exit_status sort(const step *s, workpiece *work, int axis)
{
    ndcl_array result = {0};
    const ndcl_status status = ndcl_sort(work->stream, ndcl_new(&result), work->view, axis, NULL);
    return take_result(s, work, status, &result);
}

exit_status apply_sort(const step *s, workpiece *work)
{
    item_list list;
    int axis;
    TRY(split_into(s, 1, &list));
    TRY(parse_ordered_axis(s, list.items[0], work, &axis));
    if (!work->stream)
        return pretend_result(s, work, (ndcl_type)work->view.type, ndcl_shape_of(work->view));
    if (!work->mask) return sort(s, work, axis);

    unsorted before = {0};
    exit_status status = set_missing_aside(work, &before);
    if (!status) status = sort(s, work, axis);
    if (!status) status = put_missing_last(work, axis, &before);
    free(before.elements);
    free(before.mask);
    return status;
}

exit_status apply_argsort(const step *s, workpiece *work)
{
    item_list list;
    int axis;
    TRY(split_into(s, 1, &list));
    TRY(parse_ordered_axis(s, list.items[0], work, &axis));
    trace_values(&work->trace, VALUES_REPLACED);
    if (!work->stream) return pretend_result(s, work, NDCL_I64, ndcl_shape_of(work->view));

    // Missing floats are NaN, which comes last by itself.
    if (!is_integer((ndcl_type)work->view.type)) drop_mask(work);
    work->promised = 0;
    TRY(straighten_mask(work));
    ndcl_array result = {0};
    const ndcl_status status =
        ndcl_argsort(work->stream, ndcl_new(&result), work->view, axis, NULL);
    TRY(take_result(s, work, status, &result));
    return work->mask ? put_missing_indices_last(work, axis) : SUCCEEDED;
}

exit_status apply_top(const step *s, workpiece *work)
{
    item_list list;
    int64_t k;
    int axis;
    TRY(split_into(s, 2, &list));
    TRY(parse_integer(s, list.items[0], &k));
    TRY(parse_ordered_axis(s, list.items[1], work, &axis));
    ndcl_shape shape = ndcl_shape_of(work->view);
    if (k < 0 || k > shape.length[axis])
        return REFUSE(s, "K must be from 0 to the axis's length, %" PRId64, shape.length[axis]);
    shape.length[axis] = k;
    trace_values(&work->trace, VALUES_PICKED);
    if (!work->stream) return pretend_result(s, work, (ndcl_type)work->view.type, shape);

    bool has_proxy;
    const exact_real proxy = last_in_order((ndcl_type)work->view.type);
    TRY(make_gaps_proxy(work, proxy, true, &has_proxy));
    ndcl_array result = {0};
    const ndcl_array no_indices = {0};
    const ndcl_status status =
        ndcl_top_k(work->stream, ndcl_new(&result), no_indices, work->view, k, axis, NULL);
    TRY(take_result(s, work, status, &result));
    return has_proxy ? mask_equal(work, proxy) : SUCCEEDED;
}

exit_status apply_unique(const step *s, workpiece *work)
{
    lose_axes(work, every_axis(work));
    trace_values(&work->trace, VALUES_PICKED);
    if (!work->stream) return end_rehearsal(work);

    bool has_proxy;
    const exact_real proxy = last_in_order((ndcl_type)work->view.type);
    TRY(make_gaps_proxy(work, proxy, true, &has_proxy));
    ndcl_array result = {0};
    const ndcl_status status = ndcl_unique(work->stream, &result, work->view, NULL);
    TRY(take_result(s, work, status, &result));
    return has_proxy ? mask_equal(work, proxy) : SUCCEEDED;
}
