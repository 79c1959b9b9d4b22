// Histograms and bincount.
#include "bench/algorithms/algorithm.h"

#include <ndcl_sort.h>
#include <string.h>

enum { BINS = 256, MANY_BINS = 20000, LOW = -4, HIGH = 4, LABELS = 1000, MANY_LABELS = 1000000 };

#define UNWEIGHTED ((ndcl_array){0})

static exit_status make_values(trial *t)
{
    return add_normal(t, t->shape, t->pattern);
}

static exit_status make_weighted_values(trial *t)
{
    TRY(make_values(t));
    return add_normal(t, t->shape, RANDOM);
}

static exit_status make_labels(trial *t)
{
    return add_integers(t, t->shape, LABELS, t->pattern);
}

static exit_status make_many_labels(trial *t)
{
    return add_integers(t, t->shape, MANY_LABELS, t->pattern);
}

static exit_status make_weighted_labels(trial *t)
{
    TRY(add_normal(t, t->shape, RANDOM));
    return make_labels(t);
}

static float even_edge(int64_t index, int64_t bins)
{
    const double rise = (double)index * ((double)(HIGH - LOW) / (double)bins);
    return (float)(rise + LOW);
}

static float uneven_edge(int64_t index, int64_t bins)
{
    const float even = even_edge(index, bins);
    return even * even * even / (HIGH * HIGH);
}

static ndcl_status histogram(trial *t)
{
    return ndcl_histogram(t->stream, ndcl_new(&t->result[0]), t->input[0], BINS, LOW, HIGH,
                          t->input[1]);
}

static ndcl_status fine_histogram(trial *t)
{
    return ndcl_histogram(t->stream, ndcl_new(&t->result[0]), t->input[0], MANY_BINS, LOW, HIGH,
                          UNWEIGHTED);
}

static ndcl_status uneven_histogram(trial *t)
{
    float edges[BINS + 1];
    for (int i = 0; i <= BINS; i++)
        edges[i] = uneven_edge(i, BINS);
    return ndcl_histogram_with_edges(t->stream, ndcl_new(&t->result[0]), t->input[0],
                                     ndcl_host(edges, NDCL_F32, NDCL_SHAPE(BINS + 1)), UNWEIGHTED);
}

static ndcl_status bincount(trial *t)
{
    return ndcl_bincount(t->stream, ndcl_new(&t->result[0]), t->input[t->inputs - 1], 0,
                         t->inputs > 1 ? t->input[0] : UNWEIGHTED);
}

static double *zeroed_sums(trial *t, int64_t bins)
{
    double *sums = host_memory(t, bins, sizeof *sums);
    return sums ? memset(sums, 0, (size_t)bins * sizeof *sums) : NULL;
}

static exit_status check_sums(trial *t, const double *sums, int64_t bins, ndcl_type type)
{
    TRY(expect_result(t, 0, type, NDCL_SHAPE(bins)));
    const void *found = fetch(t, t->result[0]);
    if (!found) return FAILED;
    for (int64_t bin = 0; bin < bins; bin++) {
        const double value = type == NDCL_I64   ? (double)((const int64_t *)found)[bin]
                             : type == NDCL_F64 ? ((const double *)found)[bin]
                                                : ((const float *)found)[bin];
        if (!is_near(value, sums[bin], type == NDCL_I64 ? 0 : 1e-6)) return WRONG(t, "bin", bin);
    }
    return SUCCEEDED;
}

static exit_status check_bins(trial *t, int64_t bins, float (*edge)(int64_t index, int64_t bins))
{
    const float *values = t->host[0], *weights = t->host[1];
    double *sums = zeroed_sums(t, bins);
    float *edges = host_memory(t, bins + 1, sizeof *edges);
    if (!sums || !edges) return FAILED;
    for (int64_t i = 0; i <= bins; i++)
        edges[i] = edge(i, bins);

    for (int64_t i = 0, count = ndcl_count(t->input[0]); i < count; i++) {
        if (values[i] < LOW || values[i] > HIGH) continue;
        int64_t bin = (int64_t)((values[i] - LOW) * (double)(bins - 1) / (HIGH - LOW));
        if (edge == uneven_edge) {
            bin = 0;
            for (int64_t step = bins / 2; step; step /= 2)
                bin += step * (values[i] >= edges[bin + step]);
        }
        while (values[i] < edges[bin])
            bin--;
        bin += bin + 1 < bins && values[i] >= edges[bin + 1];
        sums[bin] += weights ? weights[i] : 1;
    }
    return check_sums(t, sums, bins, weights ? NDCL_F32 : NDCL_I64);
}

static exit_status check_histogram(trial *t)
{
    return check_bins(t, BINS, even_edge);
}

static exit_status check_fine(trial *t)
{
    return check_bins(t, MANY_BINS, even_edge);
}

static exit_status check_uneven(trial *t)
{
    return check_bins(t, BINS, uneven_edge);
}

static exit_status check_bincount(trial *t)
{
    const int64_t *labels = t->host[t->inputs - 1];
    const float *weights = t->inputs > 1 ? t->host[0] : NULL;
    double *sums = zeroed_sums(t, t->recipe[t->inputs - 1].below);
    if (!sums) return FAILED;
    int64_t bins = 0;
    for (int64_t i = 0, count = ndcl_count(t->input[0]); i < count; i++) {
        sums[labels[i]] += weights ? weights[i] : 1;
        if (labels[i] >= bins) bins = labels[i] + 1;
    }
    return check_sums(t, sums, bins, weights ? NDCL_F64 : NDCL_I64);
}

#define EVERY_VARIANT .variants = (ALL_EQUAL | ALREADY_SORTED | FEW_VALUES | ALL_COLLIDE)
#define LABEL_VARIANTS .variants = (ALREADY_SORTED | FEW_VALUES | ALL_COLLIDE)

const algorithm count_algorithms[] = {
    {"histogram", make_values, histogram, check_histogram, SHAPE(1 << 27), EVERY_VARIANT},
    {"histogram.many", make_values, fine_histogram, check_fine, SHAPE(1 << 27),
     .variants = ALL_EQUAL},
    {"histogram.edges", make_values, uneven_histogram, check_uneven, SHAPE(1 << 27)},
    {"histogram.weights", make_weighted_values, histogram, check_histogram, SHAPE(1 << 27),
     .variants = ALL_EQUAL},
    {"bincount", make_labels, bincount, check_bincount, SHAPE(1 << 26), LABEL_VARIANTS},
    {"bincount.many", make_many_labels, bincount, check_bincount, SHAPE(1 << 26), LABEL_VARIANTS},
    {"bincount.weights", make_weighted_labels, bincount, check_bincount, SHAPE(1 << 26),
     LABEL_VARIANTS},
    {0},
};
