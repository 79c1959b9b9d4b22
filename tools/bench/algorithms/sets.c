// Distinct elements, and searches of a sorted table.
#include "bench/algorithms/algorithm.h"

#include <ndcl_sort.h>
#include <string.h>

enum { LABELS = 1000000, VALUES_PER_KEY = 64, MEMBERS = 1000 };

static exit_status make_labels(trial *t)
{
    return add_integers(t, t->shape, LABELS, t->pattern);
}

static ndcl_status unique(trial *t)
{
    const ndcl_unique_options options = {sizeof options, .counts = &t->result[1]};
    return ndcl_unique(t->stream, &t->result[0], t->input[0], &options);
}

// How often each label occurs in an input.
static int64_t *tally_labels(trial *t, int which)
{
    const int64_t *labels = t->host[which];
    int64_t *tally = host_memory(t, LABELS, sizeof *tally);
    if (!tally) return NULL;
    memset(tally, 0, LABELS * sizeof *tally);
    for (int64_t i = ndcl_count(t->input[which]) - 1; i >= 0; i--)
        tally[labels[i]]++;
    return tally;
}

static exit_status check_unique(trial *t)
{
    const int64_t *tally = tally_labels(t, 0);
    if (!tally) return FAILED;
    int64_t distinct = 0;
    for (int label = 0; label < LABELS; label++)
        distinct += tally[label] > 0;
    TRY(expect_result(t, 0, NDCL_I64, NDCL_SHAPE(distinct)));
    TRY(expect_result(t, 1, NDCL_I64, NDCL_SHAPE(distinct)));

    const int64_t *values = fetch(t, t->result[0]), *counts = fetch(t, t->result[1]);
    if (!values || !counts) return FAILED;
    for (int label = 0, next = 0; label<LABELS; next += tally[label++]> 0) {
        if (tally[label] && (values[next] != label || counts[next] != tally[label]))
            return WRONG(t, "element", next);
    }
    return SUCCEEDED;
}

static exit_status make_table(trial *t)
{
    TRY(add_normal(t, NDCL_SHAPE(t->shape.length[0] / VALUES_PER_KEY), ALREADY_SORTED));
    return add_normal(t, t->shape, t->pattern);
}

static ndcl_status searchsorted(trial *t)
{
    return ndcl_searchsorted(t->stream, ndcl_new(&t->result[0]), t->input[0], t->input[1], NULL);
}

static exit_status check_places(trial *t)
{
    TRY(expect_result(t, 0, NDCL_I64, t->shape));
    const float *table = t->host[0], *values = t->host[1];
    const int64_t length = ndcl_count(t->input[0]), *found = fetch(t, t->result[0]);
    if (!found) return FAILED;
    for (int64_t i = 0; i < t->shape.length[0]; i++) {
        const int64_t place = found[i];
        if (place < 0 || place > length || (place > 0 && table[place - 1] >= values[i]) ||
            (place < length && table[place] < values[i]))
            return WRONG(t, "element", i);
    }
    return SUCCEEDED;
}

static exit_status make_members(trial *t)
{
    TRY(make_labels(t));
    return add_integers(t, NDCL_SHAPE(MEMBERS), LABELS, RANDOM);
}

static ndcl_status isin(trial *t)
{
    return ndcl_isin(t->stream, ndcl_new(&t->result[0]), t->input[0], t->input[1]);
}

static exit_status check_membership(trial *t)
{
    TRY(expect_result(t, 0, NDCL_BOOL, t->shape));
    const int64_t *labels = t->host[0], *tally = tally_labels(t, 1);
    const bool *found = fetch(t, t->result[0]);
    if (!tally || !found) return FAILED;
    for (int64_t i = 0; i < t->shape.length[0]; i++)
        if (found[i] != (tally[labels[i]] > 0)) return WRONG(t, "element", i);
    return SUCCEEDED;
}

const algorithm sets_algorithms[] = {
    {"unique", make_labels, unique, check_unique, SHAPE(1 << 26),
     .variants = ALL_EQUAL | ALREADY_SORTED | FEW_VALUES},
    {"searchsorted", make_table, searchsorted, check_places, SHAPE(1 << 26),
     .variants = ALL_EQUAL | ALREADY_SORTED | FEW_VALUES},
    {"isin", make_members, isin, check_membership, SHAPE(1 << 26)},
    {0},
};
