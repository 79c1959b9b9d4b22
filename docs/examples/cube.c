// Reverses a 100 x 100 x 100 cube of f64 along its first axis, in place.
// Build it with: cc cube.c -lndcl
#include <ndcl.h>
#include <stdio.h>

enum { SIDE = 100, PLANE = SIDE * SIDE, VOLUME = SIDE * PLANE };

static double values[VOLUME];

static ndcl_status run_job(ndcl_stream *stream)
{
    for (int i = 0; i < VOLUME; i++)
        values[i] = i;

    const ndcl_array host = ndcl_host(values, NDCL_F64, NDCL_SHAPE(SIDE, SIDE, SIDE));
    ndcl_array cube = {0};
    ndcl_status status = ndcl_upload(stream, ndcl_new(&cube), host);
    if (!status) status = ndcl_reverse(stream, cube, NDCL_AXES(0));
    if (!status) status = ndcl_download(stream, host, cube);
    if (!status)
        printf("%g %g ... %g, then %g ... %g\n", values[0], values[1], values[PLANE - 1],
               values[PLANE], values[VOLUME - 1]);
    return status;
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
