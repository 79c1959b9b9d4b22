// Turns each image of a (2, 3, 4, 4) batch clockwise, in one launch, and prints the last.
// Build it with: cc rotate.c -lndcl
#include <ndcl_math.h>
#include <stdio.h>

static ndcl_status run_job(ndcl_stream *stream)
{
    int32_t pixels[2 * 3 * 4 * 4];
    for (int i = 0; i < 2 * 3 * 4 * 4; i++)
        pixels[i] = i;

    ndcl_array batch = {0}, turned = {0};
    ndcl_status status =
        ndcl_upload(stream, ndcl_new(&batch), ndcl_host(pixels, NDCL_I32, NDCL_SHAPE(2, 3, 4, 4)));
    // As in NumPy, a positive count of turns goes the other way.
    if (!status) status = ndcl_copy(stream, ndcl_new(&turned), ndcl_rot90(batch, -1, 2, 3));
    return status ? status
                  : ndcl_print(stream, stdout, ndcl_select(ndcl_select(turned, 0, 1), 0, 2));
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
