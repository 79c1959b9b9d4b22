// The jobs that run a reduction and a search of the benchmark's own.
#include "bench/jobs/reference.h"

#include <ndcl_kernel.h>

static ndcl_status dot(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                       const workload *work)
{
    static const ndcl_kernel *kernel;
    ndcl_array other = source;
    other.offset += count_elements(work->shape);
    ndcl_status status = NDCL_OK;
    if (!kernel)
        status = ndcl_define_reduction(&kernel, "dot(out T total, in T x, in T y)",
                                       "total = x * y;", "a + b", "0", NULL);
    if (status) return status;
    return ndcl_call_reduction(stream, kernel, NDCL_ARGS(destination, source, other),
                               list_axes(work->axes), NULL);
}

static ndcl_status search(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                          const workload *work)
{
    static const ndcl_kernel *kernel;
    ndcl_status status = NDCL_OK;
    if (!kernel)
        status =
            ndcl_define_search(&kernel, "above(out i64 first, in T x, T limit)", "x > limit", NULL);
    if (status) return status;
    return ndcl_call_search(stream, kernel,
                            NDCL_ARGS(destination, source, ndcl_real(work->threshold)),
                            list_axes(work->axes), NULL);
}

const job dot_job = {
    "dot", dot, shape_reduced, is_dot_product, .combines = true, .has_second_input = true};
const job search_job = {"find-first", search, SEARCHES};
