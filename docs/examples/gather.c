// Looks up the rows of a table by an array of indices, as table[indices] does in NumPy.
// ndcl_take does the same. This shows how a kernel of your own reads at an index.
// Build it with: cc gather.c -lndcl
#include <ndcl_math.h>
#include <stdio.h>

static ndcl_status run_job(ndcl_stream *stream)
{
    const ndcl_kernel_options checked = {.size = sizeof checked, .check_bounds = 1};
    const ndcl_kernel *gather;
    ndcl_status status = ndcl_define_map(&gather, "gather(out T y, in T table[:, ...], in i32 k)",
                                         "y = at(table, k < 0 ? k + len(table) : k);", &checked);

    const float rows[3][2] = {{10, 11}, {20, 21}, {30, 31}};
    const int32_t wanted[] = {1, 0, -1, 1};
    ndcl_array table = {0}, indices = {0}, found = {0};
    if (!status)
        status = ndcl_upload(stream, ndcl_new(&table), ndcl_host(rows, NDCL_F32, NDCL_SHAPE(3, 2)));
    // As a column, the indices broadcast against a row of the table, to the shape (4, 2).
    const ndcl_array column = ndcl_host(wanted, NDCL_I32, NDCL_SHAPE(4, 1));
    if (!status) status = ndcl_upload(stream, ndcl_new(&indices), column);

    if (!status) status = ndcl_call(stream, gather, NDCL_ARGS(ndcl_new(&found), table, indices));
    return status ? status : ndcl_print(stream, stdout, found);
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
