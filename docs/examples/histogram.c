// Counts how often each value of a byte occurs in an array, and prints the first eight counts.
// ndcl_bincount does the same. This shows a raw kernel with local memory and atomics.
// Build it with: cc histogram.c -lndcl
#include <ndcl_math.h>
#include <stdio.h>

// The body gives each work-item of a group one bin to clear and to add up.
enum { BINS = 256, GROUPS = 8, COUNT = 10000 };

static const char body[] = "local uint bins[256];\n"
                           "const int own = get_local_id(0);\n"
                           "bins[own] = 0;\n"
                           "barrier(CLK_LOCAL_MEM_FENCE);\n"
                           "for (long i = get_global_id(0); i < len(x); i += get_grid_size(0))\n"
                           "    atomic_inc(&bins[at(x, i)]);\n"
                           "barrier(CLK_LOCAL_MEM_FENCE);\n"
                           "atomic_add(&at(counts, own), bins[own]);";

static ndcl_status run_job(ndcl_stream *stream)
{
    const ndcl_kernel *histogram;
    ndcl_status status = ndcl_define_raw(&histogram, "histogram(inout u32 counts[:], in u8 x[:])",
                                         body, NDCL_SHAPE(BINS), NULL);

    uint8_t squares[COUNT];
    for (int i = 0; i < COUNT; i++)
        squares[i] = (uint8_t)(i * i % 7);

    ndcl_array x = {0}, counts = {0};
    if (!status)
        status = ndcl_upload(stream, ndcl_new(&x), ndcl_host(squares, NDCL_U8, NDCL_SHAPE(COUNT)));
    if (!status) status = ndcl_zeros(stream, &counts, NDCL_U32, NDCL_SHAPE(BINS));

    const int work_items = GROUPS * BINS;
    if (!status)
        status = ndcl_call_raw(stream, histogram, NDCL_ARGS(counts, x), NDCL_SHAPE(work_items));
    return status ? status : ndcl_print(stream, stdout, ndcl_slice(counts, 0, 0, 8, 1));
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
