// The public sorts: their arguments, and values that follow their keys.
#include "base/sized.h"
#include "families/copy/copy.h"
#include "families/sort/plan.h"
#include "families/sort/sort.h"
#include "transfer/host_input.h"

#include <ndcl_sort.h>

static ndcl_status read_request(const ndcl_sort_options *given, const ndcl_array *keys, int axis,
                                sort_request *request)
{
    ndcl_sort_options options;
    TRY(READ_UNRESERVED(&options, given));
    *request = (sort_request){.direction = options.descending ? DESCENDING : ASCENDING};
    return resolve_axis(axis, keys, &request->axis);
}

static ndcl_status take_result(op_call *call, const char *name, const ndcl_array *view, int type,
                               const operand *like, operand *output)
{
    const result_spec result = {.type = type, .shape = ndcl_shape_of(like->view)};
    return take_output(call, name, view, &result, output);
}

// Where a result of that type is made: in the output itself, unless that has another type.
static ndcl_status take_draft(op_call *call, const operand *output, int type, operand *draft)
{
    *draft = *output;
    if (output->view.type == type) return NDCL_OK;
    return take_temporary(call, type, ndcl_shape_of(output->view), draft);
}

static ndcl_status deliver(op_call *call, const operand *output, const operand *draft)
{
    return output->view.type == draft->view.type ? NDCL_OK : copy_operand(call, output, draft);
}

static ndcl_status sort(op_call *call, const ndcl_array *destination, const ndcl_array *view,
                        int axis, const ndcl_sort_options *options)
{
    sort_request request;
    operand source, target, sorted;
    TRY(take_any_input(call, "source", view, &source));
    TRY(read_request(options, view, axis, &request));
    TRY(take_result(call, "destination", destination, view->type, &source, &target));
    TRY(bring_to_device(call, &source));
    TRY(take_draft(call, &target, view->type, &sorted));
    TRY(sort_operand(call, request, &source, &sorted, NULL));
    return deliver(call, &target, &sorted);
}

static ndcl_status check_holds_indices(const ndcl_array *destination, int64_t length)
{
    const type_info *type = describe_type(destination->type);
    if (type->digits >= 63 || length <= INT64_C(1) << type->digits) return NDCL_OK;
    return FAIL(NDCL_ERROR_TYPE,
                "destination is %s, which cannot hold the indices of %lld elements", type->name,
                (long long)length);
}

static ndcl_status argsort(op_call *call, const ndcl_array *destination, const ndcl_array *view,
                           int axis, const ndcl_sort_options *options)
{
    sort_request request;
    operand source, target, indices;
    TRY(take_any_input(call, "source", view, &source));
    TRY(read_request(options, view, axis, &request));
    TRY(take_result(call, "destination", destination, NDCL_I64, &source, &target));
    TRY(check_holds_indices(&target.view, view->shape[request.axis]));
    TRY(bring_to_device(call, &source));
    TRY(take_draft(call, &target, target.view.type == NDCL_I32 ? NDCL_I32 : NDCL_I64, &indices));
    TRY(sort_operand(call, request, &source, NULL, &indices));
    return deliver(call, &target, &indices);
}

static ndcl_status follow(op_call *call, int key_width, int axis, const operand *sorted,
                          const operand *values, const operand *indices)
{
    launch_plan plan;
    plan_following(&plan, key_width, axis,
                   (const ndcl_array *[COLUMNS]){&sorted->view, &values->view, &indices->view},
                   traits_of(call->stream));
    return add_step(call, &plan, (buffer_list){{sorted->memory, values->memory, indices->memory}});
}

typedef struct {
    operand given, target, sorted;
} sort_column;

static ndcl_status sort_pairs(op_call *call, sort_request request, sort_column *keys,
                              bool keeps_keys, sort_column *values)
{
    const ndcl_array *like = &keys->given.view;
    operand indices;
    TRY(take_draft(call, &values->target, values->given.view.type, &values->sorted));
    if (keeps_keys) TRY(take_draft(call, &keys->target, like->type, &keys->sorted));
    if (operands_overlap(&values->given, &values->sorted) ||
        (keeps_keys && operands_overlap(&values->given, &keys->sorted)))
        TRY(set_aside_distinct(call, &values->given, values->given.view.type));
    TRY(take_temporary_like(call, sort_index_type(like->shape[request.axis]), ndcl_shape_of(*like),
                            values->sorted.view.strides, &indices));

    TRY(sort_operand(call, request, &keys->given, keeps_keys ? &keys->sorted : NULL, &indices));
    TRY(follow(call, (int)element_width(like), request.axis, &values->sorted, &values->given,
               &indices));
    TRY(deliver(call, &values->target, &values->sorted));
    return keeps_keys ? deliver(call, &keys->target, &keys->sorted) : NDCL_OK;
}

static ndcl_status sort_by_key(op_call *call, const ndcl_array *sorted_keys,
                               const ndcl_array *sorted_values, const ndcl_array *key_view,
                               const ndcl_array *value_view, int axis,
                               const ndcl_sort_options *options)
{
    sort_request request;
    sort_column keys, values;
    TRY(take_any_input(call, "keys", key_view, &keys.given));
    TRY(take_any_input(call, "values", value_view, &values.given));
    TRY(read_request(options, key_view, axis, &request));
    const ndcl_shape shape = ndcl_shape_of(*key_view);
    if (!has_shape(value_view, &shape))
        return FAIL(NDCL_ERROR_SHAPE, "values has shape %s, but keys has %s",
                    format_shape_of(value_view).text, format_shape_of(key_view).text);

    const bool keeps_keys = sorted_keys->kind != NDCL_KIND_UNSET;
    TRY(take_result(call, "sorted_values", sorted_values, value_view->type, &values.given,
                    &values.target));
    if (keeps_keys) {
        TRY(take_result(call, "sorted_keys", sorted_keys, key_view->type, &keys.given,
                        &keys.target));
        if (operands_collide(&keys.target, &values.target))
            return FAIL(NDCL_ERROR_ARGUMENT, "sorted_keys and sorted_values overlap");
    }
    TRY(bring_to_device(call, &keys.given));
    TRY(bring_to_device(call, &values.given));
    return sort_pairs(call, request, &keys, keeps_keys, &values);
}

ndcl_status ndcl_sort(ndcl_stream *stream, ndcl_array destination, ndcl_array source, int axis,
                      const ndcl_sort_options *options)
{
    op_call call;
    return RUN_CALL(&call, stream, sort(&call, &destination, &source, axis, options));
}

ndcl_status ndcl_argsort(ndcl_stream *stream, ndcl_array destination, ndcl_array source, int axis,
                         const ndcl_sort_options *options)
{
    op_call call;
    return RUN_CALL(&call, stream, argsort(&call, &destination, &source, axis, options));
}

ndcl_status ndcl_sort_by_key(ndcl_stream *stream, ndcl_array sorted_keys, ndcl_array sorted_values,
                             ndcl_array keys, ndcl_array values, int axis,
                             const ndcl_sort_options *options)
{
    op_call call;
    return RUN_CALL(
        &call, stream,
        sort_by_key(&call, &sorted_keys, &sorted_values, &keys, &values, axis, options));
}
