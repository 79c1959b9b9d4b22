#include "base/sized.h"
#include "families/copy/copy.h"
#include "families/select/steps.h"
#include "families/sort/sort.h"

#include <inttypes.h>
#include <ndcl_sort.h>

typedef struct {
    op_call *call;
    int axis;
    int64_t k;
    int type;
    sort_direction direction;
} top_job;

// A kernel's operands. One that it does without is null.
typedef struct {
    const operand *values, *source, *indices;
} top_operands;

static line_set lay_out(const top_job *job, top_operands o)
{
    const ndcl_array *const views[COLUMNS] = {o.values ? &o.values->view : NULL, &o.source->view,
                                              o.indices ? &o.indices->view : NULL};
    return lay_out_lines(top_signature(job->type), views, only_axis(job->axis), false,
                         traits_of(job->call->stream));
}

static buffer_list list_buffers(top_operands o)
{
    return (buffer_list){{o.values ? o.values->memory : NULL, o.source->memory,
                          o.indices ? o.indices->memory : NULL}};
}

static select_parameters describe(const top_job *job, top_operands o)
{
    return (select_parameters){.order = describe_order(job->type, job->direction),
                               .k = job->k,
                               .has_values = o.values != NULL,
                               .has_indices = o.indices != NULL};
}

static ndcl_shape shape_with_length(const top_job *job, const operand *model, int64_t length)
{
    ndcl_shape shape = ndcl_shape_of(model->view);
    shape.length[job->axis] = length;
    return shape;
}

static ndcl_status take_shorter(const top_job *job, int type, const operand *model, int64_t length,
                                operand *lines)
{
    return take_lines(job->call, type, shape_with_length(job, model, length), only_axis(job->axis),
                      &model->view, lines);
}

static ndcl_status pick_directly(const top_job *job, top_operands o)
{
    operand source = *o.source;
    o.source = &source;
    line_set set = lay_out(job, o);
    if (needs_packing(&set)) {
        TRY(pack_lines(job->call, &source, only_axis(job->axis)));
        set = lay_out(job, o);
    }

    select_plan plan;
    const select_parameters wanted = describe(job, o);
    buffer_list buffers = list_buffers(o);
    plan_selection(&plan, &set, &wanted);
    TRY(take_selection_scratch(job->call, &plan, &buffers));
    return add_selection(job->call, &plan, buffers);
}

static ndcl_status find_best_of_segments(const top_job *job, const operand *source, operand *best)
{
    const int64_t segments = source->view.shape[job->axis] / SEGMENT;
    TRY(take_temporary_like(job->call, job->type, shape_with_length(job, source, segments),
                            source->view.strides, best));

    const top_operands o = {best, source, NULL};
    line_set set = lay_out(job, o);
    cut_into_segments(&set);
    launch_plan plan;
    const select_parameters wanted = describe(job, o);
    plan_jobs(&plan, SELECT_BEST, &set, 1, &wanted);
    return add_step(job->call, &plan, list_buffers(o));
}

// For the two kernels that follow a table of picked blocks, in lines of `length` elements.
static ndcl_status follow_table(const top_job *job, int kernel, top_operands o, int64_t length,
                                int block_bits)
{
    line_set set = lay_out(job, o);
    set.along.length = length;
    select_parameters wanted = describe(job, o);
    wanted.block_bits = block_bits;

    launch_plan plan;
    const operand *written = kernel == SELECT_GATHER ? o.values : o.indices;
    plan_jobs(&plan, kernel, &set, written->view.shape[job->axis], &wanted);
    return add_step(job->call, &plan, list_buffers(o));
}

// Writes each line's top k in the order of their indices. See cl/select/blocks.cl for the shortcut,
// each level of which divides the length by 32.
// NOLINTNEXTLINE(misc-no-recursion)
static ndcl_status pick(const top_job *job, top_operands o)
{
    const line_set set = lay_out(job, o);
    if (!has_few_picks(&set, job->k)) return pick_directly(job, o);

    const int64_t length = set.along.length;
    operand best, segments, gathered;
    TRY(find_best_of_segments(job, o.source, &best));
    TRY(take_shorter(job, NDCL_I64, o.source, job->k, &segments));
    TRY(pick(job, (top_operands){NULL, &best, &segments}));

    TRY(take_shorter(job, job->type, o.source, job->k * SEGMENT + length % SEGMENT, &gathered));
    TRY(follow_table(job, SELECT_GATHER, (top_operands){&gathered, o.source, &segments}, length,
                     SEGMENT_BITS));
    TRY(pick_directly(job, (top_operands){o.values, &gathered, o.indices}));
    if (!o.indices) return NDCL_OK;
    return follow_table(job, SELECT_TRACE, (top_operands){NULL, &segments, o.indices}, length,
                        SEGMENT_BITS);
}

static ndcl_status pick_and_sort(const top_job *job, top_operands o)
{
    operand values, indices;
    TRY(take_shorter(job, job->type, o.source, job->k, &values));
    if (o.indices) TRY(take_shorter(job, NDCL_I64, o.source, job->k, &indices));
    TRY(pick(job, (top_operands){&values, o.source, o.indices ? &indices : NULL}));

    TRY(sort_operand(job->call, (sort_request){job->axis, .direction = job->direction}, &values,
                     o.values, o.indices));
    if (!o.indices) return NDCL_OK;
    return follow_table(job, SELECT_TRACE, (top_operands){NULL, &indices, o.indices}, job->k, 0);
}

static ndcl_status copy_first(const top_job *job, const operand *target, operand whole)
{
    narrow_axis(&whole.view, job->axis, 0, job->k);
    return copy_operand(job->call, target, &whole);
}

static ndcl_status sort_whole_lines(const top_job *job, top_operands o)
{
    const int64_t length = o.source->view.shape[job->axis];
    operand values, indices;
    if (o.values) TRY(take_shorter(job, job->type, o.source, length, &values));
    if (o.indices) TRY(take_shorter(job, NDCL_I64, o.source, length, &indices));
    TRY(sort_operand(job->call, (sort_request){job->axis, .direction = job->direction}, o.source,
                     o.values ? &values : NULL, o.indices ? &indices : NULL));
    if (o.values) TRY(copy_first(job, o.values, values));
    return o.indices ? copy_first(job, o.indices, indices) : NDCL_OK;
}

static ndcl_status find_top(const top_job *job, top_operands o)
{
    TRY(load_ahead(job->call, top_signature(job->type)));
    TRY(load_ahead(job->call, copy_signature(job->type, job->type)));
    if (o.indices) TRY(load_ahead(job->call, copy_signature(NDCL_I64, NDCL_I64)));
    TRY(load_sort(job->call, job->type, o.indices != NULL));

    const line_set set = lay_out(job, o);
    if (job->k == 0 || set.lines.count == 0) return NDCL_OK;
    if (picks_in_order(&set)) return pick_directly(job, o);
    return is_among(job->type, COMPLEXES) ? sort_whole_lines(job, o) : pick_and_sort(job, o);
}

static ndcl_status check_k(const top_job *job, const ndcl_array *source)
{
    if (job->k < 0) return FAIL(NDCL_ERROR_ARGUMENT, "k is %" PRId64 ", which is negative", job->k);
    if (job->k <= source->shape[job->axis]) return NDCL_OK;
    return FAIL(NDCL_ERROR_SHAPE,
                "k is %" PRId64 ", but axis %d of shape %s has only %" PRId64 " elements", job->k,
                job->axis, format_shape_of(source).text, source->shape[job->axis]);
}

static ndcl_status top_k(op_call *call, const ndcl_array *values_view,
                         const ndcl_array *indices_view, const ndcl_array *view, int64_t k,
                         int axis, const ndcl_top_options *given)
{
    ndcl_top_options options;
    operand source;
    TRY(READ_UNRESERVED(&options, given));
    TRY(take_input(call, "source", view, &source));
    top_job job = {call, 0, k, view->type, options.smallest ? ASCENDING : DESCENDING_FROM_NAN};
    TRY(resolve_axis(axis, view, &job.axis));
    TRY(check_k(&job, view));

    select_output values, indices;
    const top_operands o = {values_view->kind == NDCL_KIND_UNSET ? NULL : &values.written, &source,
                            indices_view->kind == NDCL_KIND_UNSET ? NULL : &indices.written};
    result_spec result = {.type = view->type, .shape = shape_with_length(&job, &source, k)};
    if (!o.values && !o.indices)
        return FAIL(NDCL_ERROR_ARGUMENT, "values and indices are both unset");
    if (o.values) TRY(take_result(call, "values", values_view, &result, &source, &values));
    result.type = NDCL_I64;
    if (o.indices) TRY(take_result(call, "indices", indices_view, &result, &source, &indices));
    if (o.values && o.indices && operands_overlap(&values.target, &indices.target))
        return FAIL(NDCL_ERROR_ARGUMENT, "the indices and the values overlap");

    TRY(find_top(&job, o));
    if (o.values) TRY(deliver_result(call, &values));
    return o.indices ? deliver_result(call, &indices) : NDCL_OK;
}

ndcl_status ndcl_top_k(ndcl_stream *stream, ndcl_array values, ndcl_array indices,
                       ndcl_array source, int64_t k, int axis, const ndcl_top_options *options)
{
    op_call call;
    return RUN_CALL(&call, stream, top_k(&call, &values, &indices, &source, k, axis, options));
}
