#include "base/integers.h"
#include "families/copy/copy.h"
#include "families/count/count.h"
#include "families/count/edges.h"
#include "transfer/host_input.h"
#include "transfer/transfer.h"

#include <ndcl_sort.h>
#include <stdlib.h>
#include <string.h>

enum { PIECE_BYTES = sizeof((edge_parameters){0}).words, MAX_PIECES = 10 };

static ndcl_status take_bins(op_call *call, count_job *job, const ndcl_array *destination,
                             int64_t bins)
{
    const result_spec result = {.type = job->is_weighted ? job->weights.view.type : NDCL_I64,
                                .shape = NDCL_SHAPE(bins)};
    return take_output(call, "destination", destination, &result, &job->target);
}

// A short table travels in the parameters of a few launches, so that the call need not wait.
static ndcl_status send_table(op_call *call, count_job *job, const char *table, int type)
{
    const int64_t count = job->finder.bins + 1, bytes = count * describe_type(type)->width;
    operand sent = {.view = row_major(NDCL_KIND_DEVICE, type, NDCL_SHAPE(count))};
    TRY(take_scratch(call, round_up(bytes, sizeof(uint32_t)), &sent.memory));
    job->edges = sent.memory;
    if (bytes > (int64_t)MAX_PIECES * PIECE_BYTES) {
        const ndcl_array host = ndcl_host(table, (ndcl_type)type, NDCL_SHAPE(count));
        return upload_operand(call, &sent, &host);
    }

    for (int64_t first = 0; first < bytes; first += PIECE_BYTES) {
        launch_plan plan;
        plan_edge_piece(&plan, count_signature(type, job->is_weighted), table, first,
                        smaller(bytes - first, PIECE_BYTES), traits_of(call->stream));
        TRY(add_step(call, &plan, (buffer_list){{[EDGE_BUFFER] = sent.memory}}));
    }
    return NDCL_OK;
}

static ndcl_status count_by_host_edges(op_call *call, count_job *job, const edge_list *edges)
{
    const int type = counted_type(job->source.view.type);
    char *table;
    ndcl_status status = tabulate_edges(edges, type, &table, &job->finder);
    if (!status) status = send_table(call, job, table, type);
    free(table);
    return status ? status : run_count(call, job);
}

static ndcl_status count_by_device_edges(op_call *call, count_job *job, operand edges)
{
    const int type = promote_types(job->source.view.type, edges.view.type);
    TRY(check_precision(call->stream, count_signature(type, job->is_weighted)));
    TRY(bring_to_device(call, &job->source));
    TRY(convert_operand(call, &job->source, type));
    if (edges.view.type != type || edges.view.strides[0] != 1) TRY(set_aside(call, &edges, type));

    job->edges = edges.memory;
    job->finder = search_all_edges(edges.view.shape[0] - 1);
    job->finder.first_edge = edges.view.offset;
    job->checks_edges = true;
    job->range = describe_range("ndcl_histogram_with_edges", NDCL_I64, 0, edges.view.shape[0]);
    job->range.complaint = STRAY_DISORDER;
    return run_count(call, job);
}

static ndcl_status histogram(op_call *call, const ndcl_array *destination, const ndcl_array *source,
                             edge_list edges, const ndcl_array *weights)
{
    count_job job;
    TRY(take_counted(call, &job, source, BOOLS | REALS, weights, ANYTHING));
    TRY(make_even_edges(&edges, edges.bins, edges.low, edges.high));
    TRY(take_bins(call, &job, destination, edges.bins));
    return count_by_host_edges(call, &job, &edges);
}

ndcl_status ndcl_histogram(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                           int64_t bins, double low, double high, ndcl_array weights)
{
    op_call call;
    const edge_list edges = {NULL, bins, low, high};
    return RUN_CALL(&call, stream, histogram(&call, &destination, &source, edges, &weights));
}

static ndcl_status histogram_with_edges(op_call *call, const ndcl_array *destination,
                                        const ndcl_array *source, const ndcl_array *view,
                                        const ndcl_array *weights)
{
    count_job job;
    operand edges;
    TRY(take_counted(call, &job, source, BOOLS | REALS, weights, ANYTHING));
    TRY(take_any_input(call, "edges", view, &edges));
    if (is_among(view->type, COMPLEXES))
        return FAIL(NDCL_ERROR_TYPE, "edges is %s, but must be real",
                    describe_type(view->type)->name);
    if (view->rank != 1 || view->shape[0] == 0)
        return FAIL(NDCL_ERROR_SHAPE, "edges has shape %s, but must have one axis and an element",
                    format_shape_of(view).text);

    const int64_t bins = view->shape[0] - 1;
    TRY(take_bins(call, &job, destination, bins));
    if (view->kind == NDCL_KIND_DEVICE) return count_by_device_edges(call, &job, edges);
    return count_by_host_edges(call, &job, &(edge_list){.listed = view, .bins = bins});
}

ndcl_status ndcl_histogram_with_edges(ndcl_stream *stream, ndcl_array destination,
                                      ndcl_array source, ndcl_array edges, ndcl_array weights)
{
    op_call call;
    return RUN_CALL(&call, stream,
                    histogram_with_edges(&call, &destination, &source, &edges, &weights));
}
