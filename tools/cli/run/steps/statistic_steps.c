#include "cli/run/steps/statistic_steps.h"

#include "cli/run/steps/arguments.h"

#include <inttypes.h>
#include <math.h>
#include <ndcl_sort.h>

static exit_status check_real(const step *s, const workpiece *work)
{
    const ndcl_type type = (ndcl_type)work->view.type;
    if (type != NDCL_C64 && type != NDCL_C128) return SUCCEEDED;
    return REFUSE(s, "it takes real numbers, but the array is %s", ndcl_type_name(type));
}

// The quantile `*q`, or if that is null the median.
static exit_status select_rank(const step *s, workpiece *work, const double *q, bool skips_nan)
{
    ndcl_axes axes;
    TRY(parse_axes(s, work, &axes));
    const ndcl_shape shape = lose_axes(work, axes);
    const ndcl_type type = (ndcl_type)work->view.type;
    trace_values(&work->trace, VALUES_AVERAGED);
    if (!work->stream) return pretend_result(s, work, is_integer(type) ? NDCL_F64 : type, shape);

    ndcl_array result = {0};
    const ndcl_quantile_options options = {sizeof options, .skip_nan = skips_nan};
    const ndcl_status status =
        q ? ndcl_quantile(work->stream, ndcl_new(&result), work->view, ndcl_real(*q), axes,
                          &options)
          : ndcl_median(work->stream, ndcl_new(&result), work->view, axes, &options);
    return take_result(s, work, status, &result);
}

static exit_status select_quantile(const step *s, workpiece *work, bool skips_nan)
{
    double q;
    TRY(parse_real(s, first_item(s), &q));
    if (!(q >= 0 && q <= 1)) return REFUSE(s, "Q must be from 0 to 1, but it is %g", q);
    TRY(check_real(s, work));
    step of_axes = *s;
    of_axes.argument = after_first_item(s);
    return select_rank(&of_axes, work, &q, skips_nan);
}

exit_status apply_median(const step *s, workpiece *work)
{
    return select_rank(s, work, NULL, false);
}

exit_status apply_nanmedian(const step *s, workpiece *work)
{
    return select_rank(s, work, NULL, true);
}

exit_status apply_quantile(const step *s, workpiece *work)
{
    return select_quantile(s, work, false);
}

exit_status apply_nanquantile(const step *s, workpiece *work)
{
    return select_quantile(s, work, true);
}

exit_status apply_histogram(const step *s, workpiece *work)
{
    item_list list;
    int64_t bins;
    double low, high;
    TRY(split_into(s, 3, &list));
    TRY(parse_integer(s, list.items[0], &bins));
    TRY(parse_real(s, list.items[1], &low));
    TRY(parse_real(s, list.items[2], &high));
    if (bins < 1) return REFUSE(s, "BINS must be at least 1, but it is %" PRId64, bins);
    if (!isfinite(low) || !isfinite(high) || low > high)
        return REFUSE(s, "%g to %g is not a finite range from low to high", low, high);
    TRY(check_real(s, work));

    lose_axes(work, every_axis(work));
    trace_values(&work->trace, VALUES_REPLACED);
    if (!work->stream) return pretend_result(s, work, NDCL_I64, NDCL_SHAPE(bins));

    ndcl_array result = {0};
    const ndcl_array no_weights = {0};
    const ndcl_status status =
        ndcl_histogram(work->stream, ndcl_new(&result), work->view, bins, low, high, no_weights);
    return take_result(s, work, status, &result);
}
