// Weighted sums. There may be any number of separate terms, so one batch is converted at a time.
#include "families/copy/copy.h"
#include "families/elementwise/builtin.h"
#include "transfer/host_input.h"
#include "view/promotion.h"
#include "view/scalar.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static ndcl_status check_weights(const ndcl_array *weights, int64_t terms)
{
    TRY(check_array("weights", weights, NDCL_KIND_HOST));
    if (weights->rank == 1 && weights->shape[0] == terms) return NDCL_OK;
    return FAIL(NDCL_ERROR_SHAPE, "weights has shape %s, but there are %" PRId64 " terms",
                format_shape_of(weights).text, terms);
}

// Only the weights' kind counts, as for a weak scalar.
static int type_of_sum(int terms, const ndcl_array *weights)
{
    const ndcl_array weak = is_among(weights->type, COMPLEXES) ? ndcl_complex(0, 0)
                            : is_inexact(weights->type)        ? ndcl_real(0)
                                                               : ndcl_integer(0);
    return common_scalar_type(&weak, terms);
}

static ndcl_status read_weight(const ndcl_array *weights, int64_t index, int type,
                               ndcl_array *weight)
{
    const int64_t place = weights->offset + index * weights->strides[0];
    const char *element = (char *)weights->payload.host + place * element_width(weights);
    *weight = ndcl_scalar((ndcl_type)weights->type, element);
    return convert_scalar("a weight", weight, type);
}

typedef struct {
    const ndcl_array *terms, *weights;
    int count;
    result_spec result;
} sum_job;

static ndcl_status take_term(op_call *call, const sum_job *sum, int index, operand *term)
{
    const ndcl_status status = take_any_input(call, "the array", &sum->terms[index], term);
    if (status) set_message("terms[%d]: %s", index, ndcl_last_error());
    return status;
}

static ndcl_status describe_sum(op_call *call, sum_job *sum)
{
    for (int i = 0; i < sum->count; i++) {
        operand term;
        TRY(take_term(call, sum, i, &term));
        if (meet_shape(&sum->result.shape, "the array", &term.view))
            return FAIL(NDCL_ERROR_SHAPE, "terms[%d]: %s", i, ndcl_last_error());
    }
    sum->result.type = type_of_sum(common_type(sum->terms, sum->count), sum->weights);
    return check_precision(call->stream, builtin_signature(MAP_WEIGHTED_SUM, sum->result.type));
}

// The places that a last batch has left over hold zeros.
static ndcl_status add_batch(op_call *call, const sum_job *sum, int first, const operand *so_far,
                             const operand *target)
{
    const int type = sum->result.type, held = call->held_count;
    operand inputs[1 + 2 * BATCH_TERMS];
    inputs[0] = *so_far;
    for (int i = 0; i < BATCH_TERMS; i++) {
        operand *weight = &inputs[1 + 2 * i], *term = weight + 1;
        *weight = *term = zero_operand(type);
        if (i >= sum->count - first) continue;
        TRY(read_weight(sum->weights, first + i, type, &weight->view));
        TRY(take_term(call, sum, first + i, term));
        TRY(bring_to_device(call, term));
        TRY(convert_operand(call, term, type));
    }
    TRY(run_builtin(call, &(builtin_job){MAP_WEIGHTED_SUM, type, type, .inputs = inputs}, target));
    return first + BATCH_TERMS < sum->count ? run_and_let_go(call, held) : NDCL_OK;
}

static ndcl_status sum_separate(op_call *call, const ndcl_array *destination, sum_job sum)
{
    if (sum.count < 1)
        return FAIL(NDCL_ERROR_ARGUMENT, "count is %d, but there must be a term", sum.count);
    TRY(check_pointer("terms", sum.terms));
    TRY(check_weights(sum.weights, sum.count));
    TRY(describe_sum(call, &sum));

    operand target, partial, so_far = zero_operand(sum.result.type);
    TRY(take_output(call, "destination", destination, &sum.result, &target));
    // Only the last batch writes the target, so any term may overlap it.
    if (sum.count > BATCH_TERMS)
        TRY(take_temporary(call, sum.result.type, sum.result.shape, &partial));
    int first = 0;
    for (; sum.count - first > BATCH_TERMS; first += BATCH_TERMS, so_far = partial)
        TRY(add_batch(call, &sum, first, &so_far, &partial));
    return add_batch(call, &sum, first, &so_far, &target);
}

ndcl_status ndcl_weighted_sum(ndcl_stream *stream, ndcl_array destination, int count,
                              const ndcl_array *terms, ndcl_array weights)
{
    op_call call;
    return RUN_CALL(&call, stream,
                    sum_separate(&call, &destination, (sum_job){terms, &weights, .count = count}));
}

static ndcl_status convert_weights(const ndcl_array *converted, const ndcl_array *weights)
{
    const int64_t width = element_width(converted);
    for (int64_t i = 0; i < weights->shape[0]; i++) {
        ndcl_array weight;
        TRY(read_weight(weights, i, converted->type, &weight));
        memcpy((char *)converted->payload.host + i * width, weight.payload.opaque, (size_t)width);
    }
    return NDCL_OK;
}

static ndcl_status sum_stacked(op_call *call, const ndcl_array *destination,
                               const ndcl_array *stack, const ndcl_array *weights)
{
    operand inputs[2], target;
    TRY(take_any_input(call, "stack", stack, &inputs[1]));
    if (stack->rank == 0) return FAIL(NDCL_ERROR_SHAPE, "stack has no axis for the terms");
    const int64_t count = stack->shape[0];
    TRY(check_weights(weights, count));

    const int type = type_of_sum(stack->type, weights);
    const result_spec result = {type, .shape = ndcl_make_shape(stack->rank - 1, stack->shape + 1)};
    TRY(check_precision(call->stream, builtin_signature(MAP_STACKED_SUM, type)));
    TRY(take_output(call, "destination", destination, &result, &target));
    TRY(bring_to_device(call, &inputs[1]));
    TRY(convert_operand(call, &inputs[1], type));

    void *converted = calloc((size_t)count + 1, (size_t)describe_type(type)->width);
    if (!converted) return OUT_OF_HOST_MEMORY();
    inputs[0] = (operand){ndcl_host(converted, (ndcl_type)type, NDCL_SHAPE(count)), NULL};
    ndcl_status status = convert_weights(&inputs[0].view, weights);
    if (!status)
        status = run_builtin(call, &(builtin_job){MAP_STACKED_SUM, type, type, .inputs = inputs},
                             &target);
    free(converted);
    return status;
}

ndcl_status ndcl_weighted_sum_stacked(ndcl_stream *stream, ndcl_array destination, ndcl_array stack,
                                      ndcl_array weights)
{
    op_call call;
    return RUN_CALL(&call, stream, sum_stacked(&call, &destination, &stack, &weights));
}
