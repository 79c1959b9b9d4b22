// Sorts along an axis.
#include "bench/algorithms/algorithm.h"

#include <ndcl_sort.h>

static exit_status make_keys(trial *t)
{
    return add_normal(t, t->shape, t->pattern);
}

static ndcl_status sort(trial *t)
{
    return ndcl_sort(t->stream, ndcl_new(&t->result[0]), t->input[0], t->axis, NULL);
}

static ndcl_status argsort(trial *t)
{
    return ndcl_argsort(t->stream, ndcl_new(&t->result[0]), t->input[0], t->axis, NULL);
}

// One line of an array with one axis or two.
static const float *fetch_line(trial *t, ndcl_array array, int64_t line)
{
    return fetch(t, array.rank == 1 ? array : ndcl_select(array, 1 - t->axis, line));
}

static exit_status check_sorted(trial *t)
{
    TRY(expect_result(t, 0, NDCL_F32, t->shape));
    const int64_t length = t->shape.length[t->axis];
    const int64_t lines = t->shape.rank == 1 ? 1 : t->shape.length[1 - t->axis];
    for (int sample = 0; sample < SAMPLES && sample < lines; sample++) {
        const int64_t line = sample_below(sample, lines);
        const float *given = lines == 1 ? t->host[0] : fetch_line(t, t->input[0], line);
        const float *found = fetch_line(t, t->result[0], line);
        if (!given || !found) return FAILED;
        for (int64_t i = 1; i < length; i++)
            if (!(found[i - 1] <= found[i])) return WRONG(t, "line", line);
        if (fingerprint(found, length, sizeof *found) != fingerprint(given, length, sizeof *given))
            return WRONG(t, "line", line);
    }
    return SUCCEEDED;
}

// In several stretches, each index is in range and follows the one before. All sum rightly.
static exit_status check_indices(trial *t)
{
    enum { STRETCH = 1 << 16 };
    TRY(expect_result(t, 0, NDCL_I64, t->shape));
    const float *keys = t->host[0];
    const int64_t *found = fetch(t, t->result[0]), length = t->shape.length[0];
    if (!found) return FAILED;

    int64_t excess = 0;
    for (int64_t i = 0; i < length; i++) {
        if (found[i] < 0 || found[i] >= length) return WRONG(t, "element", i);
        excess += found[i] - i;
    }
    if (excess) return FAIL(FAILED, "%s: the result is not a permutation", t->name);
    for (int sample = 0; sample < SAMPLES; sample++) {
        const int64_t start = sample_below(sample, length);
        for (int64_t i = start + 1; i < start + STRETCH && i < length; i++) {
            const float before = keys[found[i - 1]], key = keys[found[i]];
            if (before > key || (before == key && found[i - 1] >= found[i]))
                return WRONG(t, "element", i);
        }
    }
    return SUCCEEDED;
}

enum { PATTERNS = ALL_EQUAL | ALREADY_SORTED | FEW_VALUES };

const algorithm sort_algorithms[] = {
    {"sort.flat", make_keys, sort, check_sorted, SHAPE(1 << 27), .variants = PATTERNS},
    {"argsort.flat", make_keys, argsort, check_indices, SHAPE(1 << 27), .variants = PATTERNS},
    {"sort.rows", make_keys, sort, check_sorted, SHAPE(1 << 15, 4096), .axis = 1,
     .variants = PATTERNS},
    {"sort.short", make_keys, sort, check_sorted, SHAPE(1 << 22, 32), .axis = 1,
     .variants = PATTERNS},
    {"sort.long", make_keys, sort, check_sorted, SHAPE(128, 1 << 20), .axis = 1,
     .variants = PATTERNS},
    {"sort.columns", make_keys, sort, check_sorted, SHAPE(1000, 1 << 17), .shrinks = 1,
     .variants = PATTERNS},
    {0},
};
