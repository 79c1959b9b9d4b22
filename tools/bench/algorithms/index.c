// Takes, puts and sums at arrays of indices.
#include "bench/algorithms/algorithm.h"

#include <ndcl_index.h>
#include <ndcl_math.h>
#include <string.h>

enum { SUMMED_ROWS = 1000, CHECKED_ROWS = 4096 };

static int64_t row_length(const trial *t)
{
    return t->shape.rank > 1 ? t->shape.length[1] : 1;
}

static ndcl_shape with_rows(const trial *t, int64_t rows)
{
    ndcl_shape shape = t->shape;
    shape.length[0] = rows;
    return shape;
}

static exit_status make_with_indices(trial *t, ndcl_shape shape, int64_t below)
{
    TRY(add_normal(t, t->shape, RANDOM));
    return add_integers(t, shape, below, t->pattern);
}

static exit_status make_index_for_each_row(trial *t)
{
    return make_with_indices(t, NDCL_SHAPE(t->shape.length[0]), t->shape.length[0]);
}

static exit_status make_half_as_many(trial *t)
{
    return make_with_indices(t, NDCL_SHAPE(t->shape.length[0] / 2), t->shape.length[0]);
}

static exit_status make_along(trial *t)
{
    return make_with_indices(t, t->shape, t->shape.length[1]);
}

static exit_status make_groups(trial *t)
{
    return make_with_indices(t, NDCL_SHAPE(t->shape.length[0]), SUMMED_ROWS);
}

static ndcl_status take(trial *t)
{
    return ndcl_take(t->stream, ndcl_new(&t->result[0]), t->input[0], t->input[1], 0, NULL);
}

static ndcl_status take_along(trial *t)
{
    return ndcl_take_along_axis(t->stream, ndcl_new(&t->result[0]), t->input[0], t->input[1], 1,
                                NULL);
}

static ndcl_status put(trial *t)
{
    const ndcl_status status = ndcl_zeros(t->stream, &t->result[0], NDCL_F32, t->shape);
    return status ? status : ndcl_put(t->stream, t->result[0], t->input[1], t->input[0], 0, NULL);
}

static ndcl_status add_at(trial *t)
{
    const ndcl_status status =
        ndcl_zeros(t->stream, &t->result[0], NDCL_F32, with_rows(t, SUMMED_ROWS));
    if (status) return status;
    return ndcl_reduce_at(t->stream, t->result[0], NDCL_SUM, 1, &t->input[1], t->input[0],
                          NDCL_AXES(0), NULL);
}

static bool same_row(const trial *t, const float *found, const float *expected)
{
    return memcmp(found, expected, (size_t)row_length(t) * sizeof *found) == 0;
}

static exit_status check_take(trial *t)
{
    const float *x = t->host[0];
    const int64_t *indices = t->host[1], count = t->input[1].shape[0], length = row_length(t);
    TRY(expect_result(t, 0, NDCL_F32, with_rows(t, count)));
    const float *found = fetch(t, t->result[0]);
    if (!found) return FAILED;
    for (int i = 0; i < CHECKED_ROWS; i++) {
        const int64_t row = sample_below(i, count);
        if (!same_row(t, found + row * length, x + indices[row] * length))
            return WRONG(t, "row", row);
    }
    return SUCCEEDED;
}

static exit_status check_take_along(trial *t)
{
    const float *x = t->host[0];
    const int64_t *indices = t->host[1], length = row_length(t);
    TRY(expect_result(t, 0, NDCL_F32, t->shape));
    for (int i = 0; i < SAMPLES; i++) {
        const int64_t row = sample_below(i, t->shape.length[0]), start = row * length;
        const float *found = fetch(t, ndcl_select(t->result[0], 0, row));
        if (!found) return FAILED;
        for (int64_t column = 0; column < length; column++)
            if (found[column] != x[start + indices[start + column]]) return WRONG(t, "row", row);
    }
    return SUCCEEDED;
}

// One pass over the indices finds the last position of each of the first rows.
static exit_status check_put(trial *t)
{
    const float *x = t->host[0];
    const int64_t *indices = t->host[1], count = t->shape.length[0], length = row_length(t);
    TRY(expect_result(t, 0, NDCL_F32, t->shape));
    const float *found = fetch(t, t->result[0]);
    if (!found) return FAILED;

    const int64_t first = indices[0] - indices[0] % CHECKED_ROWS;
    const float *written[CHECKED_ROWS] = {0};
    for (int64_t i = 0; i < count; i++)
        if (indices[i] >= first && indices[i] < first + CHECKED_ROWS)
            written[indices[i] - first] = x + i * length;
    for (int64_t row = first; row < count && row < first + CHECKED_ROWS; row++) {
        const float *expected = written[row - first];
        if (expected ? !same_row(t, found + row * length, expected) : found[row * length] != 0)
            return WRONG(t, "row", row);
    }
    return SUCCEEDED;
}

static exit_status check_add_at(trial *t)
{
    const float *x = t->host[0];
    const int64_t *indices = t->host[1], length = row_length(t);
    TRY(expect_result(t, 0, NDCL_F32, with_rows(t, SUMMED_ROWS)));
    const float *found = fetch(t, t->result[0]);
    if (!found) return FAILED;

    for (int sample = 0; sample < SAMPLES && sample < length; sample++) {
        const int64_t column = sample_below(sample, length);
        double sums[SUMMED_ROWS] = {0}, magnitudes[SUMMED_ROWS] = {0};
        for (int64_t i = 0; i < t->shape.length[0]; i++) {
            sums[indices[i]] += x[i * length + column];
            magnitudes[indices[i]] += fabsf(x[i * length + column]);
        }
        for (int row = 0; row < SUMMED_ROWS; row++)
            if (!(fabs(found[row * length + column] - sums[row]) <= 1e-6 * magnitudes[row]))
                return WRONG(t, "row", row);
    }
    return SUCCEEDED;
}

#define ROWS SHAPE(1 << 20, 128)
enum { VARIANTS = ALL_COLLIDE | ALREADY_SORTED | FEW_VALUES };

const algorithm index_algorithms[] = {
    {"take.rows", make_index_for_each_row, take, check_take, ROWS, .variants = VARIANTS},
    {"take.random", make_half_as_many, take, check_take, SHAPE(1 << 27), .variants = VARIANTS},
    {"take.along", make_along, take_along, check_take_along, SHAPE(1 << 14, 4096),
     .variants = VARIANTS},
    {"put.rows", make_index_for_each_row, put, check_put, ROWS, .variants = VARIANTS},
    {"put.random", make_index_for_each_row, put, check_put, SHAPE(1 << 26), .variants = VARIANTS},
    {"add_at.rows", make_groups, add_at, check_add_at, ROWS, .variants = VARIANTS},
    {"add_at.random", make_groups, add_at, check_add_at, SHAPE(1 << 26), .variants = VARIANTS},
    {0},
};
