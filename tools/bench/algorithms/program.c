// Small programs, written as plain calls.
#include "bench/algorithms/algorithm.h"

#include <math.h>
#include <ndcl_math.h>

static exit_status make_values(trial *t)
{
    return add_normal(t, t->shape, t->pattern);
}

static ndcl_status zscore(trial *t)
{
    const ndcl_array x = t->input[0];
    ndcl_array *mean = &t->temporary[0], *deviation = &t->temporary[1], *centred = &t->temporary[2];
    ndcl_stream *s = t->stream;
    ndcl_status status = ndcl_reduce(s, ndcl_new(mean), NDCL_MEAN, x, NDCL_AXES(0), NULL);
    if (!status) status = ndcl_reduce(s, ndcl_new(deviation), NDCL_STD, x, NDCL_AXES(0), NULL);
    if (!status)
        status = ndcl_apply(s, ndcl_new(centred), NDCL_SUBTRACT, NDCL_ARGS(x, *mean), NULL);
    if (status) return status;
    return ndcl_apply(s, ndcl_new(&t->result[0]), NDCL_DIVIDE, NDCL_ARGS(*centred, *deviation),
                      NULL);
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

const algorithm program_algorithms[] = {
    {"program.zscore", make_values, zscore, check_zscore, SHAPE(1 << 15, 4096), .shrinks = 1,
     .variants = ALREADY_SORTED},
    {0},
};
