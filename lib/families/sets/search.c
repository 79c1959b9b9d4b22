// Searching a sorted table: for where values belong, or for whether they are there.
#include "base/sized.h"
#include "families/copy/copy.h"
#include "families/sets/flat_sort.h"
#include "families/sets/plan.h"
#include "transfer/host_input.h"
#include "view/scalar.h"

#include <math.h>
#include <ndcl_sort.h>

// The type that `own` is compared as. No type holds both u64 and a signed integer, and f64 would
// round them, so the kernel compares those as they are.
static int compared_type(int own, int other)
{
    const int common = promote_types(own, other);
    if (!is_inexact(common) || is_inexact(own) || is_inexact(other)) return common;
    return own == NDCL_U64 ? NDCL_U64 : NDCL_I64;
}

static ndcl_status prepare_input(op_call *call, operand *input, int type)
{
    TRY(bring_to_device(call, input));
    return input->view.type == type ? NDCL_OK : set_aside_distinct(call, input, type);
}

static ndcl_status launch_search(op_call *call, search_request request, const operand *result,
                                 const operand *values, const operand *table)
{
    search_plan plan;
    plan_search(&plan, request, &result->view, &values->view, &table->view,
                traits_of(call->stream));
    buffer *tree = NULL;
    if (plan.tree_bytes) TRY(take_scratch(call, plan.tree_bytes, &tree));
    const buffer_list buffers = {{result->memory, values->memory, table->memory, tree}};
    if (tree) TRY(add_step(call, &plan.tree, buffers));
    return add_step(call, &plan.search, buffers);
}

static ndcl_status search(op_call *call, search_request request, const operand *target,
                          const operand *values, const operand *table)
{
    const int type = request.operation == SETS_ISIN ? NDCL_BOOL : NDCL_I64;
    if (target->view.type == type && !operands_overlap(target, values) &&
        !operands_overlap(target, table))
        return launch_search(call, request, target, values, table);

    operand result;
    TRY(take_temporary(call, type, ndcl_shape_of(target->view), &result));
    TRY(launch_search(call, request, &result, values, table));
    return copy_operand(call, target, &result);
}

static scalar_value limit_of(int type, bool highest)
{
    const bool is_signed = is_among(type, SIGNEDS);
    const uint64_t most = UINT64_MAX >> (64 - describe_type(type)->digits);
    return integer_value(highest ? most : is_signed ? ~most : 0, is_signed);
}

// Replaces a real number with the nearest that the table's type holds, so that the table needs no
// cast. If that is lower, its equals count as below it, and if it is higher they do not.
static scalar_value nearest_in_table(scalar_value value, int type, bool *right)
{
    if (is_inexact(type)) {
        const double rounded = round_float(value.real, type);
        if (rounded < value.real || rounded > value.real) *right = rounded < value.real;
        return real_value(rounded);
    }
    scalar_value whole = value.is_integer ? value : real_value(floor(value.real));
    const bool fits = whole.is_integer && fit_value(&whole, type);
    if (!fits || !value.is_integer) *right = fits || !(value.real < 0);
    return fits ? whole : limit_of(type, *right);
}

// Makes a host array of a scalar. It uses `bits`.
static ndcl_status take_scalar(const ndcl_array *scalar, int table_type, uint64_t bits[2],
                               bool *right, operand *values)
{
    TRY(check_scalar("values", scalar));
    const bool is_complex = is_among(scalar->type, COMPLEXES) || is_among(table_type, COMPLEXES);
    const int type = is_complex ? scalar->type : table_type;
    const scalar_value value = read_scalar(scalar);
    store_value(bits, is_complex ? value : nearest_in_table(value, type, right), type);
    *values = (operand){ndcl_host(bits, (ndcl_type)type, (ndcl_shape){0}), NULL};
    return NDCL_OK;
}

static ndcl_status searchsorted(op_call *call, const ndcl_array *destination,
                                const ndcl_array *sorted, const ndcl_array *sought,
                                const ndcl_searchsorted_options *given)
{
    ndcl_searchsorted_options options = {0};
    operand table, values, target;
    uint64_t scalar_bits[2];
    TRY(READ_UNRESERVED(&options, given));
    TRY(take_any_input(call, "sorted", sorted, &table));
    if (sorted->rank != 1)
        return FAIL(NDCL_ERROR_SHAPE, "sorted has shape %s, but must have one axis",
                    format_shape_of(sorted).text);
    search_request request = {SETS_SEARCHSORTED, options.right != 0};
    if (sought->kind == NDCL_KIND_SCALAR)
        TRY(take_scalar(sought, sorted->type, scalar_bits, &request.right, &values));
    else
        TRY(take_any_input(call, "values", sought, &values));
    const result_spec result = {.type = NDCL_I64, .shape = ndcl_shape_of(values.view)};
    TRY(take_output(call, "destination", destination, &result, &target));

    TRY(prepare_input(call, &table, compared_type(sorted->type, values.view.type)));
    TRY(prepare_input(call, &values, compared_type(values.view.type, sorted->type)));
    return search(call, request, &target, &values, &table);
}

ndcl_status ndcl_searchsorted(ndcl_stream *stream, ndcl_array destination, ndcl_array sorted,
                              ndcl_array values, const ndcl_searchsorted_options *options)
{
    op_call call;
    return RUN_CALL(&call, stream, searchsorted(&call, &destination, &sorted, &values, options));
}

static ndcl_status isin(op_call *call, const ndcl_array *destination, const ndcl_array *source,
                        const ndcl_array *listed)
{
    operand values, members, table, target;
    TRY(take_any_input(call, "source", source, &values));
    TRY(take_any_input(call, "members", listed, &members));
    const result_spec result = {.type = NDCL_BOOL, .shape = ndcl_shape_of(*source)};
    TRY(take_output(call, "destination", destination, &result, &target));

    TRY(prepare_input(call, &values, compared_type(source->type, listed->type)));
    TRY(sort_flat(call, without_repeats(members), compared_type(listed->type, source->type), &table,
                  NULL));
    return search(call, (search_request){.operation = SETS_ISIN}, &target, &values, &table);
}

ndcl_status ndcl_isin(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                      ndcl_array members)
{
    op_call call;
    return RUN_CALL(&call, stream, isin(&call, &destination, &source, &members));
}
