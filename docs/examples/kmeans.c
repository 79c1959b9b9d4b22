// Sorts points into clusters by k-means, and prints the centres and each point's cluster.
// Build it with: cc kmeans.c -lndcl
#include <ndcl_index.h>
#include <ndcl_scope.h>
#include <stdio.h>

enum { POINTS = 14, DIMENSIONS = 2, CLUSTERS = 3, ROUNDS = 10 };

static const float samples[POINTS][DIMENSIONS] = {
    {1, 1}, {2, 1}, {4, 9}, {9, 2}, {1, 2}, {8, 1}, {0, 0},
    {2, 3}, {9, 4}, {3, 2}, {5, 8}, {0, 2}, {7, 2}, {1, 0},
};

// ((points[:, None] - centres) ** 2).sum(-1).argmin(-1). The offsets are never stored.
static ndcl_array assign(ndcl_stream *s, ndcl_array points, ndcl_array centres)
{
    const ndcl_array offsets = ndcl_subtract(s, ndcl_expand_dims(points, NDCL_AXES(1)), centres);
    const ndcl_array squares = ndcl_multiply(s, offsets, offsets);
    const ndcl_array distances = ndcl_reduced(s, NDCL_SUM, squares, NDCL_AXES(-1), NULL);
    return ndcl_reduced(s, NDCL_ARGMIN, distances, NDCL_AXES(-1), NULL);
}

// Moves each centre to the mean of its points. One that has none stays where it is.
static void update(ndcl_stream *s, ndcl_array centres, ndcl_array points, ndcl_array labels)
{
    ndcl_array sums = {0}, sizes = {0};
    ndcl_zeros(s, &sums, NDCL_F32, ndcl_shape_of(centres));
    ndcl_zeros(s, &sizes, NDCL_F32, NDCL_SHAPE(centres.shape[0], 1));
    // np.add.at(sums, labels, points), and np.add.at(sizes, labels, 1)
    ndcl_reduce_at(s, sums, NDCL_SUM, NDCL_ARGS(labels), points, NDCL_AXES(0), NULL);
    ndcl_reduce_at(s, sizes, NDCL_SUM, NDCL_ARGS(labels), ndcl_real(1), NDCL_AXES(0), NULL);
    ndcl_apply(s, centres, NDCL_WHERE, NDCL_ARGS(sizes, ndcl_divide(s, sums, sizes), centres),
               NULL);
}

static ndcl_status run_job(ndcl_stream *stream)
{
    ndcl_stream *s;
    const ndcl_status status = ndcl_begin_scope(stream, &s, NULL);
    if (status) return status;
    const ndcl_array points =
        ndcl_uploaded(s, ndcl_host(samples, NDCL_F32, NDCL_SHAPE(POINTS, DIMENSIONS)));
    // The first few points are the first guess.
    const ndcl_array centres = ndcl_copied(s, ndcl_slice(points, 0, 0, CLUSTERS, 1), NDCL_F32);

    // The loop only queues work. Printing waits for it.
    for (int round = 0; round < ROUNDS; round++) {
        ndcl_stream *inner;
        ndcl_begin_scope(s, &inner, NULL);
        update(inner, centres, points, assign(inner, points, centres));
        ndcl_end_scope(inner, NDCL_KEEP_NONE);
    }
    ndcl_print(s, stdout, centres);
    ndcl_print(s, stdout, assign(s, points, centres));
    return ndcl_end_scope(s, NDCL_KEEP_NONE);
}

int main(void)
{
    ndcl_device *device = NULL;
    ndcl_status status = ndcl_open(NULL, &device);
    if (!status) status = run_job(ndcl_default_stream(device));
    if (status) fprintf(stderr, "%s\n", ndcl_last_error());
    ndcl_close(device);
    return status != NDCL_OK;
}
