// Uploading and downloading any view.
#include "transfer/transfer.h"

#include "families/copy/copy.h"
#include "runtime/memory/transfer.h"

#include <stdlib.h>

// Completes `job` with the host's side, and runs it.
static ndcl_status move_parcel(op_call *call, const transfer_plan *plan, const ndcl_array *host,
                               transfer job)
{
    TRY(run_steps(call));
    job.bytes = plan->bytes;
    if (!plan->has_gaps) {
        job.host = host_parcel(plan, host);
        return move_bytes(&call->stream->device->transfers, &call->stream->queue, &job);
    }

    job.waits = true;
    job.host = malloc((size_t)plan->bytes);
    if (!job.host) return OUT_OF_HOST_MEMORY();
    if (job.way == UPLOAD) pack_parcel(plan, job.host, host);
    const ndcl_status status =
        move_bytes(&call->stream->device->transfers, &call->stream->queue, &job);
    if (job.way == DOWNLOAD && !status) unpack_parcel(plan, host, job.host);
    free(job.host);
    return status;
}

static ndcl_status exchange(op_call *call, const operand *array, const ndcl_array *host,
                            direction way, bool waits)
{
    transfer_plan plan;
    plan_transfer(&plan, host);
    transfer job = {way, waits, .memory = array->memory};
    if (transfers_directly(array->memory) && matches_parcel(&plan, &array->view, &job.offset))
        return move_parcel(call, &plan, host, job);

    operand parcel = {.view = plan.parcel};
    TRY(take_scratch(call, plan.bytes, &parcel.memory));
    if (way == DOWNLOAD) TRY(copy_operand(call, &parcel, array));
    TRY(move_parcel(call, &plan, host, (transfer){way, waits, .memory = parcel.memory}));
    return way == UPLOAD ? copy_operand(call, array, &parcel) : NDCL_OK;
}

ndcl_status upload_operand(op_call *call, const operand *target, const ndcl_array *host)
{
    return exchange(call, target, host, UPLOAD, true);
}

ndcl_status download_operand(op_call *call, const ndcl_array *host, const operand *source)
{
    return exchange(call, source, host, DOWNLOAD, true);
}

static ndcl_status upload(op_call *call, const ndcl_array *destination, ndcl_array *host,
                          bool waits)
{
    operand target;
    TRY(check_array("host", host, NDCL_KIND_HOST));
    TRY(take_assigned(call, destination, host, false, &target));
    foresee_program(call->stream->device->programs, copy_signature(host->type, target.view.type));
    return element_count(host) ? exchange(call, &target, host, UPLOAD, waits) : NDCL_OK;
}

ndcl_status ndcl_upload(ndcl_stream *stream, ndcl_array destination, ndcl_array host)
{
    op_call call;
    return RUN_CALL(&call, stream, upload(&call, &destination, &host, true));
}

ndcl_status ndcl_upload_async(ndcl_stream *stream, ndcl_array destination, ndcl_array host)
{
    op_call call;
    return RUN_CALL(&call, stream, upload(&call, &destination, &host, false));
}

static ndcl_status download(op_call *call, const ndcl_array *host, const ndcl_array *view,
                            bool waits)
{
    operand source;
    TRY(take_input(call, "source", view, &source));
    const result_spec result = {.type = view->type, .shape = ndcl_shape_of(*view)};
    TRY(check_host_output("host", host, &result));
    foresee_program(call->stream->device->programs, copy_signature(view->type, host->type));
    if (waits) TRY(catch_up(call->stream, FOR_DOWNLOAD));
    if (element_count(host))
        TRY(exchange(call, &source, host, DOWNLOAD, waits));
    else if (waits)
        TRY(await_queue(&call->stream->queue));
    return waits ? read_stray_report(&call->stream->strays, &call->stream->queue) : NDCL_OK;
}

ndcl_status ndcl_download(ndcl_stream *stream, ndcl_array host, ndcl_array source)
{
    op_call call;
    return RUN_CALL(&call, stream, download(&call, &host, &source, true));
}

ndcl_status ndcl_download_async(ndcl_stream *stream, ndcl_array host, ndcl_array source)
{
    op_call call;
    return RUN_CALL(&call, stream, download(&call, &host, &source, false));
}
