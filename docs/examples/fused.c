// Adds a[i] * x to u for each of several weights, in one launch. Then takes a dot product.
// Build it with: cc fused.c -lndcl
#include <ndcl_kernel.h>
#include <ndcl_math.h>
#include <stdio.h>

static ndcl_status run_job(ndcl_stream *stream)
{
    const ndcl_kernel *mix, *dot;
    ndcl_status status =
        ndcl_define_map(&mix, "mix(inout T u, in T a[:], in T x)",
                        "for (long i = 0; i < len(a); i++) u += at(a, i) * x;", NULL);
    if (!status)
        status = ndcl_define_reduction(&dot, "dot(out T total, in T x, in T y)", "total = x * y;",
                                       "a + b", "0", NULL);

    const float values[] = {1, 2, 3}, weights[] = {0.5F, 0.25F, 0.25F, 1};
    const ndcl_array host = ndcl_host(values, NDCL_F32, NDCL_SHAPE(3));
    const ndcl_array a = ndcl_host(weights, NDCL_F32, NDCL_SHAPE(4)); // It travels with the launch.
    ndcl_array u = {0}, x = {0}, total = {0};
    if (!status) status = ndcl_upload(stream, ndcl_new(&u), host);
    if (!status) status = ndcl_upload(stream, ndcl_new(&x), host);

    if (!status) status = ndcl_call(stream, mix, NDCL_ARGS(u, a, x));
    if (!status) status = ndcl_print(stream, stdout, u);
    if (!status)
        status = ndcl_call_reduction(stream, dot, NDCL_ARGS(ndcl_new(&total), u, x), NDCL_ALL_AXES,
                                     NULL);
    return status ? status : ndcl_print(stream, stdout, total);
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
