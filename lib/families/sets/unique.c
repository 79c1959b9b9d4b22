// The distinct elements of an array: it is sorted, and the head of each stretch of equals is kept.
#include "base/integers.h"
#include "base/sized.h"
#include "families/mask/mask.h"
#include "families/sets/flat_sort.h"
#include "families/sets/plan.h"
#include "families/sort/order.h"
#include "transfer/host_input.h"

#include <ndcl_sort.h>

typedef struct {
    ndcl_unique_options options;
    operand sorted, origins;
    mark_set heads;
} unique_job;

static ndcl_status launch(op_call *call, const unique_job *job, int kernel, int64_t count,
                          buffer_list buffers)
{
    const int type = job->sorted.view.type;
    const unique_parameters common = {.order = describe_order(type, ASCENDING),
                                      .length = job->sorted.view.shape[0],
                                      .distinct_nans = job->options.distinct_nans != 0,
                                      .long_origins = job->origins.view.type == NDCL_I64,
                                      .with_counts = job->options.counts != NULL,
                                      .with_firsts = job->options.first_indices != NULL};
    launch_plan plan;
    plan_unique(&plan, kernel, count, &common, type, traits_of(call->stream));
    return add_step(call, &plan, buffers);
}

static ndcl_status mark_heads(op_call *call, unique_job *job)
{
    const int64_t length = job->sorted.view.shape[0];
    operand heads;
    TRY(take_temporary(call, NDCL_BOOL, NDCL_SHAPE(length), &heads));
    TRY(launch(call, job, SETS_FIND_HEADS, length,
               (buffer_list){{job->sorted.memory, NULL, heads.memory}}));
    return mark_nonzero(call, heads, &job->heads);
}

// Gives no memory if the result is not wanted.
static ndcl_status take_result(op_call *call, ndcl_array *result, int type, ndcl_shape shape,
                               buffer **memory)
{
    operand made;
    *memory = NULL;
    if (!result) return NDCL_OK;
    TRY(take_temporary(call, type, shape, &made));
    *memory = made.memory;
    return hand_over(call, &made, result);
}

static ndcl_status collect(op_call *call, const unique_job *job, ndcl_array *result, int64_t count)
{
    operand places;
    buffer *values, *counts, *firsts;
    TRY(take_temporary(call, NDCL_I64, NDCL_SHAPE(count, 1), &places));
    TRY(list_marks(call, &places, &job->heads));
    TRY(take_result(call, result, job->sorted.view.type, NDCL_SHAPE(count), &values));
    TRY(take_result(call, job->options.counts, NDCL_I64, NDCL_SHAPE(count), &counts));
    TRY(take_result(call, job->options.first_indices, NDCL_I64, NDCL_SHAPE(count), &firsts));
    return launch(call, job, SETS_COLLECT, count,
                  (buffer_list){{job->sorted.memory, job->origins.memory, places.memory, values,
                                 counts, firsts}});
}

static ndcl_status invert(op_call *call, const unique_job *job, const ndcl_array *source)
{
    buffer *inverse;
    TRY(take_result(call, job->options.inverse, NDCL_I64, ndcl_shape_of(*source), &inverse));
    return launch(
        call, job, SETS_INVERT, element_count(source),
        (buffer_list){{NULL, job->origins.memory, job->heads.words, job->heads.starts, inverse}});
}

// Of two arrays that were handed to one place, the first could never be released.
static ndcl_status check_apart(const ndcl_array *result, const ndcl_unique_options *options)
{
    static const char *const names[] = {"result", "options.counts", "options.first_indices",
                                        "options.inverse"};
    const ndcl_array *const places[] = {result, options->counts, options->first_indices,
                                        options->inverse};
    for (int i = 1; i < COUNT_OF(names); i++) {
        for (int other = 0; other < i; other++) {
            if (places[i] && places[i] == places[other])
                return FAIL(NDCL_ERROR_ARGUMENT, "%s and %s point to the same array", names[other],
                            names[i]);
        }
    }
    return NDCL_OK;
}

static ndcl_status unique(op_call *call, ndcl_array *result, const ndcl_array *view,
                          const ndcl_unique_options *given)
{
    unique_job job = {0};
    operand source;
    int64_t count;
    TRY(check_pointer("result", result));
    TRY(READ_UNRESERVED(&job.options, given));
    TRY(check_apart(result, &job.options));
    TRY(take_any_input(call, "source", view, &source));

    const bool needs_origins = job.options.first_indices || job.options.inverse;
    TRY(sort_flat(call, source, view->type, &job.sorted, needs_origins ? &job.origins : NULL));
    TRY(mark_heads(call, &job));
    TRY(count_marks(call, &job.heads, &count));
    TRY(collect(call, &job, result, count));
    return job.options.inverse ? invert(call, &job, view) : NDCL_OK;
}

ndcl_status ndcl_unique(ndcl_stream *stream, ndcl_array *result, ndcl_array source,
                        const ndcl_unique_options *options)
{
    op_call call;
    return RUN_CALL(&call, stream, unique(&call, result, &source, options));
}
