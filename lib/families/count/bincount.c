#include "base/integers.h"
#include "families/count/count.h"
#include "families/count/largest.h"
#include "transfer/host_input.h"

#include <inttypes.h>
#include <ndcl_sort.h>

static ndcl_status find_length(op_call *call, operand *source, int64_t *length)
{
    if (!element_count(&source->view)) return NDCL_OK;

    scalar_value largest;
    TRY(bring_to_device(call, source));
    TRY(find_largest_or_negative(call, *source, &largest));
    if (largest.real < 0 || largest.integer >= INT64_MAX)
        return FAIL(NDCL_ERROR_SHAPE, "source holds %s, which is %s",
                    format_value(largest, INTEGER_DIGITS).text,
                    largest.real < 0 ? "negative" : "too large for a bin's number");
    *length = larger(*length, (int64_t)largest.integer + 1);
    return NDCL_OK;
}

static ndcl_status bincount(op_call *call, const ndcl_array *destination, const ndcl_array *source,
                            int64_t min_length, const ndcl_array *weights)
{
    count_job job;
    TRY(take_counted(call, &job, source, EXACTS, weights, BOOLS | REALS));
    if (min_length < 0)
        return FAIL(NDCL_ERROR_ARGUMENT, "min_length is %" PRId64 ", which is negative",
                    min_length);

    int64_t length = min_length;
    if (destination->kind == NDCL_KIND_NEW)
        TRY(find_length(call, &job.source, &length));
    else if (destination->rank == 1)
        length = larger(length, destination->shape[0]);
    const result_spec result = {.type = job.is_weighted ? NDCL_F64 : NDCL_I64,
                                .shape = NDCL_SHAPE(length)};
    TRY(take_output(call, "destination", destination, &result, &job.target));

    job.finder = (bin_finder){BIN_BY_VALUE, .bins = length};
    job.range = describe_range("ndcl_bincount", source->type, 0, length);
    return run_count(call, &job);
}

ndcl_status ndcl_bincount(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                          int64_t min_length, ndcl_array weights)
{
    op_call call;
    return RUN_CALL(&call, stream, bincount(&call, &destination, &source, min_length, &weights));
}
