#include "runtime/streams/strays.h"

#include "base/status.h"
#include "base/types.h"

#include <inttypes.h>
#include <string.h>

index_range describe_range(const char *function, int type, int axis, int64_t length)
{
    index_range range = {.length = length, .axis = axis, .is_signed = is_among(type, SIGNEDS)};
    memcpy(range.function, function, strnlen(function, sizeof range.function));
    return range;
}

ndcl_status open_stray_report(stray_watch *watch, device_context *context)
{
    stray_report empty = {0};
    cl_int code = CL_SUCCESS;
    pthread_mutex_lock(&context->lock);
    if (!watch->report.memory)
        watch->report.memory =
            clCreateBuffer(context->id, CL_MEM_COPY_HOST_PTR, sizeof empty, &empty, &code);
    pthread_mutex_unlock(&context->lock);
    return check_cl("make the report of indices", code);
}

void close_stray_report(stray_watch *watch)
{
    if (watch->report.memory) clReleaseMemObject(watch->report.memory);
}

static cl_int collect(cl_command_queue queue, cl_mem report, stray_report *found)
{
    static const stray_report empty;
    const cl_int code =
        clEnqueueReadBuffer(queue, report, CL_TRUE, 0, sizeof *found, found, 0, NULL, NULL);
    if (code || !found->is_taken) return code;
    return clEnqueueWriteBuffer(queue, report, CL_TRUE, 0, sizeof empty, &empty, 0, NULL, NULL);
}

static ndcl_status word_stray(const stray_report *found)
{
    const index_range *range = &found->range;
    char function[sizeof range->function + 1] = "";
    memcpy(function, range->function, sizeof range->function);
    if (range->complaint == STRAY_DISORDER)
        return FAIL(NDCL_ERROR_ARGUMENT,
                    "in an earlier %s, edges[%" PRId64 "] is NaN or less than the edge before it",
                    function, found->index);

    const bool is_negative = range->is_signed && found->index < 0;
    return FAIL(NDCL_ERROR_SHAPE,
                "in an earlier %s, index %s%" PRIu64
                " is out of range for axis %d, which has length %" PRId64,
                function, is_negative ? "-" : "",
                is_negative ? -(uint64_t)found->index : (uint64_t)found->index, range->axis,
                range->length);
}

ndcl_status read_stray_report(stray_watch *watch, const work_queue *queue)
{
    if (!watch->is_unread || !atomic_exchange(&watch->is_unread, false)) return NDCL_OK;

    stray_report found;
    const cl_int code = collect(queue->id, watch->report.memory, &found);
    if (code) {
        watch->is_unread = true;
        return driver_failure("read the report of indices", code);
    }
    return found.is_taken ? word_stray(&found) : NDCL_OK;
}
