// Transposes a matrix whose rows are split over MPI's ranks, then sums each column and the whole.
// Build it with: mpicc cluster.c $(pkg-config --cflags --libs ndcl)
#include <mpi.h>
#include <ndcl.h>
#include <stdio.h>
#include <stdlib.h>

// Each rank holds this many rows before the transpose, and this many columns after it.
enum { ROWS = 300, COLUMNS = 200 };

// One rank's failure must end them all, or the others would wait for it for ever.
_Noreturn static void fail(const char *message)
{
    fprintf(stderr, "%s\n", message);
    MPI_Abort(MPI_COMM_WORLD, 1);
    abort();
}

static void check(ndcl_status status)
{
    if (status) fail(ndcl_last_error());
}

// Each pair of ranks exchanges a block. The device does all the rearranging, as part of the
// transfers, and `blocks` only carries the messages.
static ndcl_array transpose(ndcl_stream *stream, ndcl_array rows, int64_t ranks, float *blocks)
{
    const ndcl_array messages = ndcl_host(blocks, NDCL_F32, NDCL_SHAPE(ranks, COLUMNS, ROWS));
    const ndcl_array by_receiver = ndcl_reshape(rows, NDCL_SHAPE(ROWS, ranks, COLUMNS));
    check(ndcl_download(stream, messages, ndcl_permute(by_receiver, NDCL_AXES(1, 2, 0))));

    MPI_Alltoall(MPI_IN_PLACE, 0, MPI_FLOAT, blocks, COLUMNS * ROWS, MPI_FLOAT, MPI_COMM_WORLD);

    ndcl_array columns;
    check(ndcl_allocate(stream, &columns, NDCL_F32, NDCL_SHAPE(COLUMNS, ranks * ROWS)));
    const ndcl_array by_sender = ndcl_reshape(columns, NDCL_SHAPE(COLUMNS, ranks, ROWS));
    check(ndcl_upload(stream, ndcl_permute(by_sender, NDCL_AXES(1, 0, 2)), messages));
    return columns;
}

static void report(ndcl_device *device, int rank, float corner, float first_sum, double total)
{
    ndcl_device_info info = {.size = sizeof info};
    ndcl_counters counters = {.size = sizeof counters};
    check(ndcl_get_device_info(device, &info));
    check(ndcl_get_counters(device, &counters));
    printf("rank %d, device %d: corner %.0f, first sum %.0f, total %.0f; compiled %d, loaded %d\n",
           rank, info.index, corner, first_sum, total, (int)counters.compiled,
           (int)counters.loaded);
}

int main(int argc, char **argv)
{
    // ndcl and the drivers have threads, but only this one calls MPI.
    int rank, ranks, threading;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    ndcl_device *device;
    const ndcl_open_options options = {sizeof options, .device = argc > 1 ? argv[1] : "rank"};
    check(ndcl_open(&options, &device));
    ndcl_stream *stream = ndcl_default_stream(device);

    const int64_t width = (int64_t)ranks * COLUMNS;
    float *data = malloc((size_t)(ROWS * width) * sizeof *data);
    if (!data) fail("out of memory");
    for (int64_t row = 0; row < ROWS; row++)
        for (int64_t column = 0; column < width; column++)
            data[row * width + column] = (float)(3 * ((int64_t)rank * ROWS + row) + column);

    ndcl_array rows, sums;
    check(ndcl_upload(stream, ndcl_new(&rows), ndcl_host(data, NDCL_F32, NDCL_SHAPE(ROWS, width))));
    const ndcl_array columns = transpose(stream, rows, ranks, data);
    check(ndcl_reduce(stream, ndcl_new(&sums), NDCL_SUM, columns, NDCL_AXES(1), NULL));

    float corner = 0, column_sums[COLUMNS] = {0};
    const ndcl_array last_of_first = ndcl_select(ndcl_select(columns, 0, 0), 0, -1);
    check(ndcl_download(stream, ndcl_host(&corner, NDCL_F32, NDCL_RANK_0), last_of_first));
    check(ndcl_download(stream, ndcl_host(column_sums, NDCL_F32, NDCL_SHAPE(COLUMNS)), sums));

    double total = 0;
    for (int column = 0; column < COLUMNS; column++)
        total += column_sums[column];
    MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);

    report(device, rank, corner, column_sums[0], total);
    free(data);
    ndcl_close(device);
    MPI_Finalize();
    return 0;
}
