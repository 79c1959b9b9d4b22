// Finds the first element above 0.5 in each row, or -1: with the built-in search, with a test of
// our own, and with a raw kernel.
// Build it with: cc find.c -lndcl
#include <ndcl_kernel.h>
#include <ndcl_math.h>
#include <stdio.h>

static const float values[4][3] = {{0.1F, 0.7F, 0.9F}, {0.6F, 0, 0}, {0.5F, 0.2F, 0.3F}, {0, 0, 1}};

static ndcl_status find_with_test(ndcl_stream *stream, ndcl_array first, ndcl_array x)
{
    const ndcl_kernel *above;
    const ndcl_status status =
        ndcl_define_search(&above, "above(out i64 first, in T x, T limit)", "x > limit", NULL);
    if (status) return status;
    return ndcl_call_search(stream, above, NDCL_ARGS(first, x, ndcl_real(0.5)), NDCL_AXES(1), NULL);
}

// A work-item takes a row. The grid is rounded up to whole groups, so some have none.
static ndcl_status find_with_raw_kernel(ndcl_stream *stream, ndcl_array first, ndcl_array x)
{
    const ndcl_kernel *rows;
    const ndcl_status status =
        ndcl_define_raw(&rows, "rows(out i64 first[:], in T x[:, :], T limit)",
                        "const long row = get_global_id(0);\n"
                        "if (row >= len(x)) return;\n"
                        "long j = 0;\n"
                        "while (j < shape(x, 1) && !(at2(x, row, j) > limit)) j++;\n"
                        "at(first, row) = j < shape(x, 1) ? j : -1;",
                        NDCL_SHAPE(64), NULL);
    if (status) return status;
    return ndcl_call_raw(stream, rows, NDCL_ARGS(first, x, ndcl_real(0.5)), NDCL_SHAPE(x.shape[0]));
}

static ndcl_status run_job(ndcl_stream *stream)
{
    ndcl_array x = {0}, first[3] = {0};
    ndcl_status status =
        ndcl_upload(stream, ndcl_new(&x), ndcl_host(values, NDCL_F32, NDCL_SHAPE(4, 3)));
    if (!status)
        status =
            ndcl_find(stream, ndcl_new(&first[0]), x, NDCL_GT, ndcl_real(0.5), NDCL_AXES(1), NULL);
    if (!status) status = find_with_test(stream, ndcl_new(&first[1]), x);
    if (!status) status = ndcl_zeros(stream, &first[2], NDCL_I64, NDCL_SHAPE(4));
    if (!status) status = find_with_raw_kernel(stream, first[2], x);
    for (int way = 0; way < 3 && !status; way++)
        status = ndcl_print(stream, stdout, first[way]);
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
