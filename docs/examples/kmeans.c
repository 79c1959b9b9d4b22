// Sorts points into clusters by k-means, and prints the centres and each point's cluster.
// Build it with: cc kmeans.c -lndcl
#include <ndcl_index.h>
#include <ndcl_math.h>
#include <stdio.h>

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const ndcl_status tried = (call);                                                          \
        if (tried) return tried;                                                                   \
    } while (0)

enum { POINTS = 14, DIMENSIONS = 2, CLUSTERS = 3, ROUNDS = 10 };

static const float samples[POINTS][DIMENSIONS] = {
    {1, 1}, {2, 1}, {4, 9}, {9, 2}, {1, 2}, {8, 1}, {0, 0},
    {2, 3}, {9, 4}, {3, 2}, {5, 8}, {0, 2}, {7, 2}, {1, 0},
};

// labels = ((points[:, None] - centres) ** 2).sum(-1).argmin(-1)
static ndcl_status assign(ndcl_stream *s, ndcl_array labels, ndcl_array points, ndcl_array centres)
{
    const ndcl_array each_point = ndcl_expand_dims(points, NDCL_AXES(1));
    ndcl_array offsets = {0}, distances = {0};
    TRY(ndcl_apply(s, ndcl_new(&offsets), NDCL_SUBTRACT, NDCL_ARGS(each_point, centres), NULL));
    TRY(ndcl_apply(s, offsets, NDCL_SQUARE, NDCL_ARGS(offsets), NULL));
    TRY(ndcl_reduce(s, ndcl_new(&distances), NDCL_SUM, offsets, NDCL_AXES(-1), NULL));
    TRY(ndcl_reduce(s, labels, NDCL_ARGMIN, distances, NDCL_AXES(-1), NULL));
    TRY(ndcl_release(&offsets));
    return ndcl_release(&distances);
}

// Moves each centre to the mean of its points. One that has none stays where it is.
static ndcl_status update(ndcl_stream *s, ndcl_array centres, ndcl_array points, ndcl_array labels)
{
    ndcl_array sums = {0}, sizes = {0};
    TRY(ndcl_zeros(s, &sums, NDCL_F32, ndcl_shape_of(centres)));
    TRY(ndcl_zeros(s, &sizes, NDCL_F32, NDCL_SHAPE(centres.shape[0], 1)));
    // np.add.at(sums, labels, points), and np.add.at(sizes, labels, 1)
    TRY(ndcl_reduce_at(s, sums, NDCL_SUM, NDCL_ARGS(labels), points, NDCL_AXES(0), NULL));
    TRY(ndcl_reduce_at(s, sizes, NDCL_SUM, NDCL_ARGS(labels), ndcl_real(1), NDCL_AXES(0), NULL));

    TRY(ndcl_apply(s, sums, NDCL_DIVIDE, NDCL_ARGS(sums, sizes), NULL));
    TRY(ndcl_apply(s, centres, NDCL_WHERE, NDCL_ARGS(sizes, sums, centres), NULL));
    TRY(ndcl_release(&sums));
    return ndcl_release(&sizes);
}

static ndcl_status run_job(ndcl_stream *s)
{
    ndcl_array points = {0}, centres = {0}, labels = {0};
    const ndcl_array host = ndcl_host(samples, NDCL_F32, NDCL_SHAPE(POINTS, DIMENSIONS));
    TRY(ndcl_upload(s, ndcl_new(&points), host));
    TRY(ndcl_allocate(s, &labels, NDCL_I64, NDCL_SHAPE(POINTS)));
    // The first few points are the first guess.
    TRY(ndcl_copy(s, ndcl_new(&centres), ndcl_slice(points, 0, 0, CLUSTERS, 1)));

    // The loop only queues work. Printing waits for it.
    for (int round = 0; round < ROUNDS; round++) {
        TRY(assign(s, labels, points, centres));
        TRY(update(s, centres, points, labels));
    }
    TRY(ndcl_print(s, stdout, centres));
    return ndcl_print(s, stdout, labels);
}

int main(void)
{
    ndcl_device *device = NULL;
    ndcl_status status = ndcl_open(NULL, &device);
    if (!status) status = run_job(ndcl_default_stream(device));
    if (status) fprintf(stderr, "%s\n", ndcl_last_error());
    ndcl_close(device); // This frees the arrays too.
    return status != NDCL_OK;
}
