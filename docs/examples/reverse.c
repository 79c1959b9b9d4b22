// Sends a (1000, 32768) array to the device, and reverses its transpose in place.
// Build it with: cc reverse.c -lndcl
#include <ndcl.h>
#include <stdio.h>

enum { ROWS = 1000, COLUMNS = 32768 };

static float power[ROWS][COLUMNS], result[COLUMNS][ROWS];

static ndcl_status run_job(ndcl_stream *stream)
{
    const ndcl_array input = ndcl_host(power, NDCL_F32, NDCL_SHAPE(ROWS, COLUMNS));
    const ndcl_array output = ndcl_host(result, NDCL_F32, NDCL_SHAPE(COLUMNS, ROWS));

    ndcl_array array = {0};
    ndcl_status status = ndcl_upload(stream, ndcl_new(&array), input);
    const ndcl_array transposed = ndcl_transpose(array); // A view: nothing moves.
    if (!status) status = ndcl_reverse(stream, transposed, NDCL_AXES(1));
    if (!status) status = ndcl_download(stream, output, transposed);
    ndcl_release(&array);
    return status;
}

int main(void)
{
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            power[row][column] = (float)row + (float)column / 4;

    ndcl_device *device = NULL;
    ndcl_status status = ndcl_open(NULL, &device);
    if (!status) {
        status = run_job(ndcl_default_stream(device));
        ndcl_close(device);
    }
    if (status) {
        fprintf(stderr, "%s\n", ndcl_last_error());
        return 1;
    }
    for (int row = 0; row < 2; row++)
        printf("%g %g ... %g\n", result[row][0], result[row][1], result[row][ROWS - 1]);
    return 0;
}
