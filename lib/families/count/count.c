#include "families/count/count.h"

#include "families/copy/copy.h"
#include "transfer/host_input.h"

static ndcl_status take_of_class(op_call *call, const char *name, const ndcl_array *view,
                                 int classes, operand *input)
{
    TRY(take_any_input(call, name, view, input));
    if (!is_among(view->type, classes))
        return FAIL(NDCL_ERROR_TYPE, "%s is %s, but must be %s", name,
                    describe_type(view->type)->name,
                    classes & FLOATS ? "real" : "of an integer type");
    if (view->kind == NDCL_KIND_HOST)
        foresee_program(call->stream->device->programs, copy_signature(view->type, view->type));
    return NDCL_OK;
}

ndcl_status take_counted(op_call *call, count_job *job, const ndcl_array *source,
                         int source_classes, const ndcl_array *weights, int weight_classes)
{
    *job = (count_job){.is_weighted = weights->kind != NDCL_KIND_UNSET};
    TRY(take_of_class(call, "source", source, source_classes, &job->source));
    TRY(check_precision(call->stream, count_signature(source->type, job->is_weighted)));
    if (!job->is_weighted) return NDCL_OK;

    TRY(take_of_class(call, "weights", weights, weight_classes, &job->weights));
    const ndcl_shape shape = ndcl_shape_of(*source);
    if (has_shape(weights, &shape)) return NDCL_OK;
    return FAIL(NDCL_ERROR_SHAPE, "weights has shape %s, but source has shape %s",
                format_shape_of(weights).text, format_shape_of(source).text);
}

// The real or the imaginary parts of a complex view. A real view is its own real part.
static ndcl_array part_of(ndcl_array view, int part)
{
    if (!is_among(view.type, COMPLEXES)) return view;
    view.type = real_part_type(view.type);
    view.offset = 2 * view.offset + part;
    for (int axis = 0; axis < view.rank; axis++)
        view.strides[axis] *= 2;
    return view;
}

// Counts or weighs one part. The last step, which writes the target, is left in `*finish`.
static ndcl_status sum_part(op_call *call, const count_job *job, int part, launch_plan *finish,
                            buffer_list *buffers)
{
    const ndcl_array result = part_of(job->target.view, part);
    const ndcl_array weights =
        job->is_weighted ? part_of(job->weights.view, part) : (ndcl_array){0};
    count_request request = {&result,     &job->source.view, job->is_weighted ? &weights : NULL,
                             job->finder, job->checks_edges, job->range};
    // Real weights add nothing to the imaginary parts of a complex target.
    if (part && !(job->is_weighted && is_among(job->weights.view.type, COMPLEXES))) {
        request.finder = (bin_finder){.method = BIN_BY_SEARCH};
        request.checks_edges = false;
    }
    count_plan plan;
    plan_count(&plan, &request, traits_of(call->stream));

    buffer *totals;
    const buffer *report = NULL;
    TRY(take_scratch(call, plan.scratch_bytes, &totals));
    if (job->checks_edges || job->finder.method == BIN_BY_VALUE)
        TRY(take_stray_report(call, &report));
    *buffers = (buffer_list){
        {job->target.memory, job->source.memory, job->weights.memory, job->edges, totals, report}};
    *finish = plan.finish;
    TRY(add_step(call, &plan.clear, *buffers));
    TRY(add_step(call, &plan.peaks, *buffers));
    TRY(add_step(call, &plan.join, *buffers));
    return add_step(call, &plan.tally, *buffers);
}

ndcl_status run_count(op_call *call, count_job *job)
{
    TRY(bring_to_device(call, &job->source));
    TRY(bring_to_device(call, &job->weights));

    launch_plan finish[2];
    buffer_list buffers[2];
    const int parts = is_among(job->target.view.type, COMPLEXES) ? 2 : 1;
    for (int part = 0; part < parts; part++)
        TRY(sum_part(call, job, part, &finish[part], &buffers[part]));
    for (int part = 0; part < parts; part++)
        TRY(add_step(call, &finish[part], buffers[part]));
    return NDCL_OK;
}
