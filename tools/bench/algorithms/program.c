// Small programs, written as plain calls in a scope.
#include "bench/algorithms/algorithm.h"

#include <math.h>
#include <ndcl_scope.h>

enum { CENTRES = 64 };

static const double weights[] = {0.1, 0.2, 0.3, 0.4};

static ndcl_status in_scope(trial *t,
                            ndcl_array (*program)(ndcl_stream *s, const ndcl_array *input))
{
    ndcl_stream *scope;
    const ndcl_status status = ndcl_begin_scope(t->stream, &scope, NULL);
    if (status) return status;
    t->result[0] = program(scope, t->input);
    return ndcl_end_scope(scope, NDCL_KEEP(&t->result[0]));
}

static ndcl_array times(ndcl_stream *s, double factor, ndcl_array x)
{
    return ndcl_multiply(s, ndcl_real(factor), x);
}

static exit_status make_values(trial *t)
{
    return add_normal(t, t->shape, t->pattern);
}

// Compares samples of a result of f32 with what `expected` gives for their row-major places.
static exit_status check_samples(trial *t, ndcl_shape shape,
                                 double (*expected)(const trial *, int64_t))
{
    TRY(expect_result(t, 0, NDCL_F32, shape));
    const ndcl_array flat = ndcl_reshape(t->result[0], NDCL_SHAPE(-1));
    for (int i = 0; i < SAMPLES; i++) {
        const int64_t place = sample_below(i, flat.shape[0]);
        const float *found = fetch(t, ndcl_select(flat, 0, place));
        if (!found) return FAILED;
        if (!is_near(*found, expected(t, place), 1e-5)) return WRONG(t, "element", place);
    }
    return SUCCEEDED;
}

static double input_at(const trial *t, int which, int64_t place)
{
    return ((const float *)t->host[which])[place];
}

// ---- Black-Scholes ------------------------------------------------------------------------------

static exit_status make_options(trial *t)
{
    for (int which = 0; which < 3; which++) {
        TRY(add_normal(t, t->shape, RANDOM));
        float *values = (float *)t->host[which];
        for (int64_t i = 0; i < t->shape.length[0]; i++)
            values[i] = fabsf(values[i]) + 1;
        TRY(checked(
            ndcl_upload(t->stream, t->input[which], ndcl_host(values, NDCL_F32, t->shape))));
    }
    return SUCCEEDED;
}

static ndcl_array normal_cdf(ndcl_stream *s, ndcl_array d)
{
    const ndcl_array error = ndcl_applied(s, NDCL_ERF, NDCL_ARGS(times(s, 0.70710678, d)));
    return ndcl_add(s, ndcl_real(0.5), times(s, 0.5, error));
}

static ndcl_array prices(ndcl_stream *s, const ndcl_array *input)
{
    const ndcl_array spot = input[0], strike = input[1], years = input[2];
    const ndcl_array gain = ndcl_applied(s, NDCL_LOG, NDCL_ARGS(ndcl_divide(s, spot, strike)));
    const ndcl_array spread = times(s, 0.3, ndcl_applied(s, NDCL_SQRT, NDCL_ARGS(years)));
    const ndcl_array d1 = ndcl_divide(s, ndcl_add(s, gain, times(s, 0.065, years)), spread);
    const ndcl_array d2 =
        ndcl_subtract(s, d1, times(s, 0.3, ndcl_applied(s, NDCL_SQRT, NDCL_ARGS(years))));
    const ndcl_array discount = ndcl_applied(s, NDCL_EXP, NDCL_ARGS(times(s, -0.02, years)));
    return ndcl_subtract(s, ndcl_multiply(s, spot, normal_cdf(s, d1)),
                         ndcl_multiply(s, ndcl_multiply(s, strike, discount), normal_cdf(s, d2)));
}

static ndcl_status call_prices(trial *t)
{
    return in_scope(t, prices);
}

static double price_at(const trial *t, int64_t place)
{
    const double spot = input_at(t, 0, place), strike = input_at(t, 1, place);
    const double years = input_at(t, 2, place), spread = 0.3 * sqrt(years);
    const double d1 = (log(spot / strike) + 0.065 * years) / spread;
    return (spot * erfc(-d1 / sqrt(2)) -
            strike * exp(-0.02 * years) * erfc((spread - d1) / sqrt(2))) /
           2;
}

static exit_status check_prices(trial *t)
{
    return check_samples(t, t->shape, price_at);
}

// ---- A stencil ----------------------------------------------------------------------------------

static ndcl_array heat(ndcl_stream *s, const ndcl_array *input)
{
    const ndcl_span inner = NDCL_SPAN(1, -1), before = NDCL_SPAN(0, -2),
                    after = NDCL_SPAN(2, NDCL_OMIT);
    const ndcl_array u = input[0], centre = NDCL_SLICE(u, inner, inner);
    ndcl_array around = ndcl_add(s, NDCL_SLICE(u, after, inner), NDCL_SLICE(u, before, inner));
    around = ndcl_add(s, around, NDCL_SLICE(u, inner, after));
    around = ndcl_add(s, around, NDCL_SLICE(u, inner, before));
    return ndcl_add(s, centre, times(s, 0.1, ndcl_subtract(s, around, times(s, 4, centre))));
}

static ndcl_status call_heat(trial *t)
{
    return in_scope(t, heat);
}

static double heat_at(const trial *t, int64_t place)
{
    const int64_t width = t->shape.length[1];
    const int64_t at = (place / (width - 2) + 1) * width + place % (width - 2) + 1;
    return 0.6 * input_at(t, 0, at) +
           0.1 * (input_at(t, 0, at - 1) + input_at(t, 0, at + 1) + input_at(t, 0, at - width) +
                  input_at(t, 0, at + width));
}

static exit_status check_heat(trial *t)
{
    return check_samples(t, NDCL_SHAPE(t->shape.length[0] - 2, t->shape.length[1] - 2), heat_at);
}

// ---- Normalising --------------------------------------------------------------------------------

static ndcl_array softmax(ndcl_stream *s, const ndcl_array *input)
{
    const ndcl_reduce_options keep = {sizeof keep, .keep_axes = 1};
    const ndcl_array x = input[0], peak = ndcl_reduced(s, NDCL_MAX, x, NDCL_AXES(1), &keep);
    const ndcl_array e = ndcl_applied(s, NDCL_EXP, NDCL_ARGS(ndcl_subtract(s, x, peak)));
    return ndcl_divide(s, e, ndcl_reduced(s, NDCL_SUM, e, NDCL_AXES(1), &keep));
}

static ndcl_status call_softmax(trial *t)
{
    return in_scope(t, softmax);
}

// The values are far below 1, so the tolerance must be relative.
static exit_status check_softmax(trial *t)
{
    const int64_t columns = t->shape.length[1];
    TRY(expect_result(t, 0, NDCL_F32, t->shape));
    for (int i = 0; i < SAMPLES; i++) {
        const int64_t row = sample_below(i, t->shape.length[0]);
        const float *found = fetch(t, ndcl_select(t->result[0], 0, row));
        if (!found) return FAILED;
        double total = 0;
        for (int64_t k = 0; k < columns; k++)
            total += exp(input_at(t, 0, row * columns + k));
        for (int64_t k = 0; k < columns; k++)
            if (!is_near(found[k] * total / exp(input_at(t, 0, row * columns + k)), 1, 1e-5))
                return WRONG(t, "row", row);
    }
    return SUCCEEDED;
}

static ndcl_array zscore(ndcl_stream *s, const ndcl_array *input)
{
    const ndcl_array x = input[0], mean = ndcl_reduced(s, NDCL_MEAN, x, NDCL_AXES(0), NULL);
    return ndcl_divide(s, ndcl_subtract(s, x, mean),
                       ndcl_reduced(s, NDCL_STD, x, NDCL_AXES(0), NULL));
}

static ndcl_status call_zscore(trial *t)
{
    return in_scope(t, zscore);
}

static bool holds_zscores(const float *found, const float *x, int64_t count, int64_t stride)
{
    double sum = 0, squares = 0;
    for (int64_t i = 0; i < count; i++) {
        const double value = x[i * stride];
        sum += value;
        squares += value * value;
    }
    const double mean = sum / (double)count;
    const double deviation = sqrt(squares / (double)count - mean * mean);
    for (int64_t i = 0; i < count; i++)
        if (!is_near(found[i], (x[i * stride] - mean) / deviation, 1e-4)) return false;
    return true;
}

static exit_status check_zscore(trial *t)
{
    const float *x = t->host[0];
    const int64_t rows = t->shape.length[0], columns = t->shape.length[1];
    TRY(expect_result(t, 0, NDCL_F32, t->shape));
    for (int i = 0; i < SAMPLES; i++) {
        const int64_t column = sample_below(i, columns);
        const float *found = fetch(t, ndcl_select(t->result[0], 1, column));
        if (!found) return FAILED;
        if (!holds_zscores(found, x + column, rows, columns)) return WRONG(t, "column", column);
    }
    return SUCCEEDED;
}

// ---- The nearest centre -------------------------------------------------------------------------

static exit_status make_points(trial *t)
{
    TRY(add_normal(t, t->shape, RANDOM));
    return add_normal(t, NDCL_SHAPE(CENTRES, t->shape.length[1]), RANDOM);
}

static ndcl_array nearest(ndcl_stream *s, const ndcl_array *input)
{
    const ndcl_array offsets = ndcl_subtract(s, ndcl_expand_dims(input[0], NDCL_AXES(1)), input[1]);
    const ndcl_array squares = ndcl_applied(s, NDCL_SQUARE, NDCL_ARGS(offsets));
    const ndcl_array distances = ndcl_reduced(s, NDCL_SUM, squares, NDCL_AXES(2), NULL);
    return ndcl_reduced(s, NDCL_ARGMIN, distances, NDCL_AXES(1), NULL);
}

static ndcl_status call_nearest(trial *t)
{
    return in_scope(t, nearest);
}

static double distance_of(const trial *t, int64_t point, int64_t centre)
{
    const int64_t length = t->shape.length[1];
    double total = 0;
    for (int64_t k = 0; k < length; k++)
        total += pow(input_at(t, 0, point * length + k) - input_at(t, 1, centre * length + k), 2);
    return total;
}

static exit_status check_nearest(trial *t)
{
    TRY(expect_result(t, 0, NDCL_I64, NDCL_SHAPE(t->shape.length[0])));
    const int64_t *found = fetch(t, t->result[0]);
    if (!found) return FAILED;
    for (int i = 0; i < SAMPLES; i++) {
        const int64_t point = sample_below(i, t->shape.length[0]);
        double least = INFINITY;
        for (int centre = 0; centre < CENTRES; centre++)
            least = fmin(least, distance_of(t, point, centre));
        if (found[point] < 0 || found[point] >= CENTRES ||
            !is_near(distance_of(t, point, found[point]), least, 1e-5))
            return WRONG(t, "point", point);
    }
    return SUCCEEDED;
}

// ---- Small updates ------------------------------------------------------------------------------

static exit_status make_pair(trial *t)
{
    TRY(add_normal(t, t->shape, RANDOM));
    return add_normal(t, t->shape, RANDOM);
}

static ndcl_array updates(ndcl_stream *s, const ndcl_array *input)
{
    ndcl_array u = input[0];
    for (size_t i = 0; i < COUNT_OF(weights); i++)
        u = ndcl_add(s, u, times(s, weights[i], input[1]));
    return u;
}

static ndcl_status call_updates(trial *t)
{
    return in_scope(t, updates);
}

// The weights add up to 1.
static double update_at(const trial *t, int64_t place)
{
    return input_at(t, 0, place) + input_at(t, 1, place);
}

static exit_status check_updates(trial *t)
{
    return check_samples(t, t->shape, update_at);
}

const algorithm program_algorithms[] = {
    {"program.prices", make_options, call_prices, check_prices, SHAPE(1 << 26)},
    {"program.heat", make_values, call_heat, check_heat, SHAPE(8192, 8192)},
    {"program.softmax", make_values, call_softmax, check_softmax, SHAPE(1 << 15, 4096)},
    {"program.zscore", make_values, call_zscore, check_zscore, SHAPE(1 << 15, 4096), .shrinks = 1,
     .variants = ALREADY_SORTED},
    {"program.nearest", make_points, call_nearest, check_nearest, SHAPE(1 << 20, 16),
     .most_on_cpu = 1 << 19},
    {"program.updates.small", make_pair, call_updates, check_updates, SHAPE(1000)},
    {0},
};
