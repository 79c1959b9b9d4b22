#include "declared/binding/bounds.h"

#include "cl/declared/parameters.h"
#include "declared/binding/argument_checks.h"
#include "runtime/memory/transfer.h"

#include <inttypes.h>

static ndcl_status move_report(op_call *call, const argument_list *list, direction way,
                               bounds_report *report)
{
    TRY(run_steps(call));
    const transfer job = {way, true, (char *)report, list->report, .bytes = sizeof *report};
    return move_bytes(&call->stream->device->transfers, &call->stream->queue, &job);
}

ndcl_status begin_report(op_call *call, argument_list *list)
{
    bounds_report empty = {0};
    TRY(take_scratch(call, sizeof empty, &list->report));
    return move_report(call, list, UPLOAD, &empty);
}

ndcl_status read_report(op_call *call, const argument_list *list)
{
    bounds_report report;
    TRY(move_report(call, list, DOWNLOAD, &report));
    if (!report.culprit) return NDCL_OK;
    // Arithmetic on the address of a stray element can reach the report.
    if (report.culprit > (uint32_t)list->kernel->declared.argument_count)
        return FAIL(NDCL_ERROR_SHAPE, "the kernel wrote out of bounds through a pointer");

    const parameter *declared = &list->kernel->declared.parameters[report.culprit - 1];
    const ndcl_array *view = &list->of[report.culprit - 1].view;
    const int first = first_whole_axis(declared, view);
    return FAIL(NDCL_ERROR_SHAPE,
                "index %" PRId64 " is out of bounds for axis %d of %s, which has shape %s",
                report.index, first + report.axis, declared->label, format_shape_of(view).text);
}
