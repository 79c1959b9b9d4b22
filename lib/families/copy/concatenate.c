// Joining arrays along an axis.
#include "base/integers.h"
#include "families/copy/copy.h"
#include "view/axes.h"
#include "view/promotion.h"

typedef struct {
    const ndcl_array *views;
    int count;
    int axis;
} source_list;

// The sources are the first that the call took.
static operand source_at(const op_call *call, const source_list *sources, int index)
{
    return (operand){sources->views[index], call->held[index]};
}

static ndcl_status add_to_result(result_spec *result, const source_list *sources, int index)
{
    const ndcl_array *first = &sources->views[0], *view = &sources->views[index];
    int64_t *length = &result->shape.length[sources->axis];
    ndcl_shape wanted = result->shape;
    wanted.length[sources->axis] = view->shape[sources->axis];
    if (!has_shape(view, &wanted))
        return FAIL(NDCL_ERROR_SHAPE,
                    "sources[%d] has shape %s and sources[0] %s, but only axis %d may differ",
                    index, format_shape_of(view).text, format_shape_of(first).text, sources->axis);
    if (add_overflows(*length, view->shape[sources->axis], length))
        return FAIL(NDCL_ERROR_SHAPE, "the sum of the lengths of axis %d overflows", sources->axis);
    return NDCL_OK;
}

// Also resolves the axis.
static ndcl_status describe_result(op_call *call, source_list *sources, result_spec *result)
{
    for (int i = 0; i < sources->count; i++)
        TRY(take_listed(call, "sources", sources->views, i, &(operand){0}));
    TRY(resolve_axis(sources->axis, &sources->views[0], &sources->axis));
    *result = (result_spec){.type = common_type(sources->views, sources->count),
                            .shape = ndcl_shape_of(sources->views[0])};
    for (int i = 1; i < sources->count; i++)
        TRY(add_to_result(result, sources, i));
    return NDCL_OK;
}

// No source overlaps the target.
static ndcl_status copy_each(op_call *call, const source_list *sources, const operand *target)
{
    int64_t start = 0;
    for (int i = 0; i < sources->count; i++) {
        operand source = source_at(call, sources, i), part = *target;
        narrow_axis(&part.view, sources->axis, start, source.view.shape[sources->axis]);
        start += source.view.shape[sources->axis];
        TRY(copy_operand(call, &part, &source));
    }
    return NDCL_OK;
}

ndcl_status concatenate_views(op_call *call, const ndcl_array *destination, int count,
                              const ndcl_array *views, int axis)
{
    source_list sources = {views, count, axis};
    if (sources.count < 1)
        return FAIL(NDCL_ERROR_ARGUMENT, "count is %d, but there must be a source", sources.count);
    TRY(check_pointer("sources", sources.views));

    result_spec result;
    operand target, joined;
    TRY(describe_result(call, &sources, &result));
    TRY(take_output(call, "destination", destination, &result, &target));
    bool overlaps = false;
    for (int i = 0; i < sources.count && !overlaps; i++) {
        const operand source = source_at(call, &sources, i);
        overlaps = operands_overlap(&target, &source);
    }
    if (!overlaps) return copy_each(call, &sources, &target);

    TRY(take_temporary(call, target.view.type, result.shape, &joined));
    TRY(copy_each(call, &sources, &joined));
    return copy_operand(call, &target, &joined);
}

ndcl_status ndcl_concatenate(ndcl_stream *stream, ndcl_array destination, int count,
                             const ndcl_array *sources, int axis)
{
    op_call call;
    return RUN_CALL(&call, stream, concatenate_views(&call, &destination, count, sources, axis));
}
