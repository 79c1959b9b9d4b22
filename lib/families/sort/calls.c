// The public calls: their arguments, and the arrays between them and sort_operand.
#include "base/integers.h"
#include "base/sized.h"
#include "families/copy/copy.h"
#include "families/elementwise/create.h"
#include "families/sort/plan.h"
#include "families/sort/sort.h"
#include "transfer/host_input.h"

#include <ndcl_math.h>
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

// The target has any type that holds the indices.
static ndcl_status write_indices(op_call *call, sort_request request, const operand *target,
                                 const operand *keys)
{
    const int type = sort_takes_indices(target->view.type) ? target->view.type : NDCL_I64;
    operand indices;
    TRY(take_draft(call, target, type, &indices));
    TRY(sort_operand(call, request, keys, NULL, &indices));
    return deliver(call, target, &indices);
}

static ndcl_status argsort(op_call *call, const ndcl_array *destination, const ndcl_array *view,
                           int axis, const ndcl_sort_options *options)
{
    sort_request request;
    operand source, target;
    TRY(take_any_input(call, "source", view, &source));
    TRY(read_request(options, view, axis, &request));
    TRY(take_result(call, "destination", destination, NDCL_I64, &source, &target));
    TRY(check_holds_indices(&target.view, view->shape[request.axis]));
    TRY(bring_to_device(call, &source));
    return write_indices(call, request, &target, &source);
}

// The indices that sort random u64 keys, which are those that ndcl_integers would draw.
static ndcl_status permute(op_call *call, const ndcl_array *destination, int64_t count,
                           const ndcl_generator *generator)
{
    operand target, keys;
    TRY(check_pointer("generator", generator));
    if (count < 0)
        return FAIL(NDCL_ERROR_SHAPE, "count is %lld, which is negative", (long long)count);
    TRY(take_created(call, destination, NDCL_I64, NDCL_SHAPE(count), &target));
    TRY(check_holds_indices(&target.view, count));
    TRY(take_temporary(call, NDCL_C128, NDCL_SHAPE(divide_up(count, 2)), &keys));

    // The least integer is zero, and their number wraps to zero.
    const operand state[] = {scalar_operand(NDCL_U64, &generator->seed),
                             scalar_operand(NDCL_U64, &generator->sequence),
                             scalar_operand(NDCL_U64, &generator->position), zero_operand(NDCL_U64),
                             zero_operand(NDCL_U64)};
    keys.view.type = TYPE_BLOCK;
    TRY(run_builtin(call, &(builtin_job){MAP_INTEGERS, NDCL_U64, TYPE_BLOCK, .inputs = state},
                    &keys));
    keys.view = row_major(NDCL_KIND_DEVICE, NDCL_U64, NDCL_SHAPE(count));
    return write_indices(call, (sort_request){0}, &target, &keys);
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

// So that a manifest lists the program, whatever this call's arrays were.
static ndcl_status load_copy(op_call *call, int type)
{
    launch_plan plan;
    begin_plan(&plan, copy_signature(type, type), false, traits_of(call->stream));
    return add_step(call, &plan, (buffer_list){0});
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
    else
        TRY(load_copy(call, values->given.view.type));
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

ndcl_status ndcl_permutation(ndcl_stream *stream, ndcl_array destination, int64_t count,
                             ndcl_generator *generator)
{
    op_call call;
    TRY(RUN_CALL(&call, stream, permute(&call, &destination, count, generator)));
    generator->position += (uint64_t)round_up(count, 2);
    return NDCL_OK;
}
