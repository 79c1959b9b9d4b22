// Selecting and assigning by a mask, and listing its true elements.
#include "bench/algorithms/algorithm.h"

#include <ndcl_index.h>

// `t->axis` is the number of leading axes that the mask covers.
static ndcl_shape mask_shape(const trial *t)
{
    ndcl_shape shape = t->shape;
    shape.rank = t->axis;
    return shape;
}

static exit_status make_half(trial *t)
{
    TRY(add_normal(t, t->shape, RANDOM));
    return add_mask(t, mask_shape(t), 0.5, t->pattern);
}

static int64_t count_true(const trial *t, int which)
{
    const bool *mask = t->host[which];
    int64_t count = 0;
    for (int64_t i = ndcl_count(t->input[which]) - 1; i >= 0; i--)
        count += mask[i];
    return count;
}

static ndcl_status take(trial *t)
{
    return ndcl_take_mask(t->stream, &t->result[0], t->input[0], t->input[1], 0);
}

static exit_status check_taken(trial *t)
{
    const float *x = t->host[0];
    const bool *mask = t->host[1];
    const int64_t places = ndcl_count(t->input[1]), row = ndcl_count(t->input[0]) / places;
    const int64_t count = count_true(t, 1);
    TRY(expect_result(t, 0, NDCL_F32,
                      t->axis < t->shape.rank ? NDCL_SHAPE(count, row) : NDCL_SHAPE(count)));
    const float *found = fetch(t, t->result[0]);
    if (!found) return FAILED;
    for (int64_t i = 0, next = 0; i < places; i++) {
        for (int64_t k = 0; k < row && mask[i]; k++)
            if (found[next * row + k] != x[i * row + k]) return WRONG(t, "row", next);
        next += mask[i];
    }
    return SUCCEEDED;
}

static ndcl_status put_zero(trial *t)
{
    return ndcl_put_mask(t->stream, t->input[0], t->input[1], ndcl_real(0), 0);
}

static exit_status check_zeroed(trial *t)
{
    const float *x = t->host[0], *found = fetch(t, t->input[0]);
    const bool *mask = t->host[1];
    if (!found) return FAILED;
    for (int64_t i = ndcl_count(t->input[0]) - 1; i >= 0; i--)
        if (found[i] != (mask[i] ? 0 : x[i])) return WRONG(t, "element", i);
    return SUCCEEDED;
}

static exit_status make_sparse(trial *t)
{
    return add_mask(t, t->shape, 0.01, t->pattern);
}

static exit_status make_dense(trial *t)
{
    return add_mask(t, t->shape, 0.5, t->pattern);
}

static ndcl_status nonzero(trial *t)
{
    return ndcl_nonzero(t->stream, &t->result[0], t->input[0]);
}

static exit_status check_nonzero(trial *t)
{
    const bool *mask = t->host[0];
    const int64_t count = count_true(t, 0), columns = t->shape.length[1];
    TRY(expect_result(t, 0, NDCL_I64, NDCL_SHAPE(2, count)));
    const int64_t *found = fetch(t, t->result[0]);
    if (!found) return FAILED;
    for (int64_t i = 0, next = 0; next < count; next += mask[i++]) {
        if (mask[i] && (found[next] != i / columns || found[count + next] != i % columns))
            return WRONG(t, "column", next);
    }
    return SUCCEEDED;
}

const algorithm mask_algorithms[] = {
    {"mask.half", make_half, take, check_taken, SHAPE(1 << 27), .axis = 1,
     .variants = ALL_EQUAL | ALREADY_SORTED},
    {"mask.rows", make_half, take, check_taken, SHAPE(1 << 20, 128), .axis = 1},
    {"mask.points", make_half, take, check_taken, SHAPE(1 << 25, 3), .axis = 1},
    {"mask.assign", make_half, put_zero, check_zeroed, SHAPE(1 << 27), .axis = 1},
    {"nonzero.sparse", make_sparse, nonzero, check_nonzero, SHAPE(1 << 14, 1 << 14),
     .variants = ALL_EQUAL | ALREADY_SORTED},
    {"nonzero.half", make_dense, nonzero, check_nonzero, SHAPE(1 << 13, 1 << 13)},
    {0},
};
