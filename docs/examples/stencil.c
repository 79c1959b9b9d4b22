// Spreads heat over a plate with a five-point stencil, for two steps. The edges stay as they are.
// Build it with: cc stencil.c -lndcl
#include <ndcl_math.h>
#include <stdio.h>

// The interior of a matrix, moved by -1, 0 or 1 along each axis.
static ndcl_array interior(ndcl_array plate, int down, int right)
{
    const ndcl_array rows = ndcl_slice(plate, 0, 1 + down, plate.shape[0] - 1 + down, 1);
    return ndcl_slice(rows, 1, 1 + right, plate.shape[1] - 1 + right, 1);
}

static ndcl_status run_job(ndcl_stream *stream)
{
    const ndcl_kernel *relax;
    ndcl_status status =
        ndcl_define_map(&relax, "relax(out T next, in T north, in T south, in T west, in T east)",
                        "next = (north + south + west + east) / 4;", NULL);

    const float start[4][5] = {{0, 16, 32, 64, 0}};
    const ndcl_array host = ndcl_host(start, NDCL_F32, NDCL_SHAPE(4, 5));
    ndcl_array plates[2] = {0};
    if (!status) status = ndcl_upload(stream, ndcl_new(&plates[0]), host);
    if (!status) status = ndcl_upload(stream, ndcl_new(&plates[1]), host);

    const int steps = 2;
    for (int step = 0; !status && step < steps; step++) {
        const ndcl_array u = plates[step % 2], next = plates[(step + 1) % 2];
        status = ndcl_call(stream, relax,
                           NDCL_ARGS(interior(next, 0, 0), interior(u, -1, 0), interior(u, 1, 0),
                                     interior(u, 0, -1), interior(u, 0, 1)));
    }
    return status ? status : ndcl_print(stream, stdout, plates[steps % 2]);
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
