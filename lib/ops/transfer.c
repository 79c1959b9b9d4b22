// Uploading and downloading any view.
#include "plan/transfer.h"
#include "ops/copy.h"
#include "runtime/transfer.h"

#include <stdlib.h>

static ndcl_status send_block(op_call *call, const transfer_plan *plan, const buffer *to,
                              int64_t offset, const ndcl_array *host)
{
    if (!plan->has_gaps)
        return write_buffer(call->stream, to, offset, host_block(plan, host), plan->bytes);

    void *packed = malloc((size_t)plan->bytes);
    if (!packed) return OUT_OF_HOST_MEMORY();
    pack_block(plan, packed, host);
    const ndcl_status status = write_buffer(call->stream, to, offset, packed, plan->bytes);
    free(packed);
    return status;
}

static ndcl_status fetch_block(op_call *call, const transfer_plan *plan, const ndcl_array *host,
                               const buffer *from, int64_t offset)
{
    if (!plan->has_gaps)
        return read_buffer(call->stream, host_block(plan, host), from, offset, plan->bytes);

    void *packed = malloc((size_t)plan->bytes);
    if (!packed) return OUT_OF_HOST_MEMORY();
    const ndcl_status status = read_buffer(call->stream, packed, from, offset, plan->bytes);
    if (!status) unpack_block(plan, host, packed);
    free(packed);
    return status;
}

static ndcl_status upload(op_call *call, const ndcl_array *destination, const ndcl_array *host)
{
    operand target;
    TRY(check_array("host", host, NDCL_KIND_HOST));
    const result_spec result = {.type = host->type, .shape = ndcl_shape_of(*host)};
    TRY(take_output(call, "destination", destination, &result, &target));
    if (element_count(host) == 0) return NDCL_OK;

    transfer_plan plan;
    plan_transfer(&plan, host);
    int64_t offset;
    if (matches_block(&plan, &target.view, &offset))
        return send_block(call, &plan, target.memory, offset, host);

    operand block = {.view = plan.block};
    TRY(take_scratch(call, plan.bytes, &block.memory));
    TRY(send_block(call, &plan, block.memory, 0, host));
    return copy_operand(call, &target, &block);
}

ndcl_status ndcl_upload(ndcl_stream *stream, ndcl_array destination, ndcl_array host)
{
    op_call call;
    ndcl_status status = begin_call(&call, stream);
    if (!status) status = upload(&call, &destination, &host);
    return end_call(&call, __func__, status);
}

static ndcl_status download(op_call *call, const ndcl_array *host, const ndcl_array *view)
{
    operand source;
    TRY(take_input(call, "source", view, &source));
    const result_spec result = {.type = view->type, .shape = ndcl_shape_of(*view)};
    TRY(check_host_output("host", host, &result));
    if (element_count(host) == 0) return finish_stream(call->stream);

    transfer_plan plan;
    plan_transfer(&plan, host);
    int64_t offset;
    if (matches_block(&plan, view, &offset))
        return fetch_block(call, &plan, host, source.memory, offset);

    operand block = {.view = plan.block};
    TRY(take_scratch(call, plan.bytes, &block.memory));
    TRY(copy_operand(call, &block, &source));
    return fetch_block(call, &plan, host, block.memory, 0);
}

ndcl_status ndcl_download(ndcl_stream *stream, ndcl_array host, ndcl_array source)
{
    op_call call;
    ndcl_status status = begin_call(&call, stream);
    if (!status) status = download(&call, &host, &source);
    return end_call(&call, __func__, status);
}
