#include "cli/run/steps/reduction_steps.h"

#include "cli/run/missing/gaps.h"
#include "cli/run/missing/mask.h"
#include "cli/run/steps/arguments.h"

#include <math.h>
#include <stdlib.h>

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
    case NDCL_NANSTD:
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

// The integer that acts in a reduction as a NaN would, or NaN if none does.
static exact_real proxy_in(ndcl_reduction reduction, ndcl_type type)
{
    switch (reduction) {
    case NDCL_MIN:
    case NDCL_ARGMIN:
    case NDCL_NANMAX:
        return least_integer(type);
    case NDCL_MAX:
    case NDCL_ARGMAX:
    case NDCL_NANMIN:
        return greatest_integer(type);
    case NDCL_ANY:
    case NDCL_ALL:
    case NDCL_COUNT_NONZERO:
        return exactly(1);
    case NDCL_NANSUM:
        // Wider ones might overflow where floats would not.
        return exactly(ndcl_type_size(type) <= 4 ? 0 : NAN);
    default:
        return exactly(NAN);
    }
}

// Reduces along the axes, or scans along the one.
static exit_status fold(const step *s, workpiece *work, ndcl_axes axes, bool is_scan)
{
    const ndcl_reduction r = s->reduction;
    const bool picks = change_of(r) == VALUES_PICKED,
               locates = r == NDCL_ARGMIN || r == NDCL_ARGMAX;
    const exact_real proxy = proxy_in(r, (ndcl_type)work->view.type);
    bool has_proxy = false;
    TRY(r == NDCL_PROD ? make_gaps_nan(work)
                       : make_gaps_proxy(work, proxy, picks || locates, &has_proxy));

    ndcl_array result = {0};
    const ndcl_status status =
        is_scan ? ndcl_scan(work->stream, ndcl_new(&result), r, work->view, axes.axis[0], NULL)
                : ndcl_reduce(work->stream, ndcl_new(&result), r, work->view, axes, NULL);
    TRY(take_result(s, work, status, &result));
    if (change_of(r) == VALUES_REPLACED) work->promised = 0;
    return has_proxy && picks ? mask_equal(work, proxy) : SUCCEEDED;
}

exit_status apply_reduction(const step *s, workpiece *work)
{
    ndcl_axes axes;
    TRY(parse_axes(s, work, &axes));
    const ndcl_shape shape = lose_axes(work, axes);
    trace_values(&work->trace, change_of(s->reduction));
    if (!work->stream) return pretend_result(s, work, result_type(s, work), shape);

    int64_t length = 1;
    for (int i = 0; i < axes.count; i++)
        length *= work->view.shape[axes.axis[i]];
    TRY(fold(s, work, axes, false));
    // Where all values are missing, so is the index of the least or greatest.
    const bool may_find_none = s->reduction == NDCL_NANARGMIN || s->reduction == NDCL_NANARGMAX;
    if (!may_find_none || !work->gaps) return SUCCEEDED;
    TRY(mask_equal(work, exact_integer((uint64_t)(-1 - length), true)));
    drop_idle_mask(work);
    return SUCCEEDED;
}

exit_status apply_scan(const step *s, workpiece *work)
{
    ndcl_axes axes;
    TRY(parse_axes(s, work, &axes));
    if (axes.count != 1) return REFUSE(s, "a scan takes one axis, not %d", axes.count);
    trace_values(&work->trace, change_of(s->reduction));
    if (!work->stream)
        return pretend_result(s, work, result_type(s, work), ndcl_shape_of(work->view));
    return fold(s, work, axes, true);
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

// An integer that passes only the test `ne`, as a NaN does, or NaN if none does.
static exact_real proxy_in_search(ndcl_comparison comparison, exact_real limit, ndcl_type type)
{
    const exact_real least = least_integer(type), greatest = greatest_integer(type);
    const exact_real none = exactly(NAN);
    if (isnan(limit.nearest))
        return comparison == NDCL_EQ || comparison == NDCL_NE ? greatest : none;
    if (comparison == NDCL_GT) return is_at_most(least, limit) ? least : none;
    if (comparison == NDCL_GE) return is_at_most(limit, least) ? none : least;
    if (comparison == NDCL_LT) return is_at_most(limit, greatest) ? greatest : none;
    if (comparison == NDCL_LE) return is_at_most(greatest, limit) ? none : greatest;
    return limit.nearest > 0 ? least : greatest;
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
    bool has_proxy;
    const exact_real limit = parse_exact(list.items[2].text, &(char *){NULL});
    TRY(make_gaps_proxy(work, proxy_in_search(comparison, limit, (ndcl_type)work->view.type), false,
                        &has_proxy));
    work->promised = 0;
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
