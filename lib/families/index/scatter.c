// Puts, and reductions at indices. Every index is checked before anything is written.
#include "base/integers.h"
#include "call/namesakes.h"
#include "families/copy/copy.h"
#include "families/index/keys.h"
#include "families/index/plan_scatter.h"
#include "families/reduce/operators.h"
#include "families/sort/sort.h"
#include "transfer/host_input.h"
#include "view/scalar.h"

#include <string.h>

typedef struct {
    scatter_problem problem;
    key_list keys;
    const buffer *target, *values;
    buffer *ledger;
} scatter_job;

static claim_parameters table_from(const key_space *space, int64_t first, int64_t count)
{
    return choose_table(space, first, smaller(count - first, BATCH_POSITIONS));
}

// The ledger has been cleared for the first batch. Later ones overwrite what earlier ones put.
static ndcl_status put_on_gpu(op_call *call, const scatter_job *job)
{
    const device_traits *traits = job->problem.traits;
    const buffer *keys = job->keys.array.memory;
    for (int64_t first = 0; first < job->keys.count; first += BATCH_POSITIONS) {
        const claim_parameters table = table_from(&job->keys.space, first, job->keys.count);
        launch_plan plan;
        if (first) {
            plan_clear(&plan, LEDGER_CLAIMS, LEDGER_CLAIMS + table.slots, traits);
            TRY(add_step(call, &plan, (buffer_list){{job->ledger}}));
        }
        plan_claim(&plan, table, traits);
        TRY(add_step(call, &plan, (buffer_list){{job->ledger, keys}}));
        plan_gpu_put(&plan, &job->problem, table);
        TRY(add_step(call, &plan, (buffer_list){{job->target, job->values, keys, job->ledger}}));
    }
    return NDCL_OK;
}

static ndcl_status take_partials(op_call *call, const scatter_problem *problem, int64_t count,
                                 buffer **partials)
{
    return take_scratch(call, count * slice_size(problem) * input_width(problem->program),
                        partials);
}

static ndcl_status sort_keys(op_call *call, const key_list *keys, operand *sorted, operand *order)
{
    const ndcl_shape line = NDCL_SHAPE(keys->count);
    const operand unsorted = {row_major(NDCL_KIND_DEVICE, keys->space.type, line),
                              keys->array.memory};
    TRY(take_temporary(call, keys->space.type, line, sorted));
    TRY(take_temporary(call, sort_index_type(keys->count), line, order));
    const int bits = __builtin_ctzll((uint64_t)power_of_two_above(larger(keys->space.span, 2)));
    return sort_operand(call, (sort_request){.bits = bits}, &unsorted, sorted, order);
}

static ndcl_status fold_on_gpu(op_call *call, scatter_job *job)
{
    operand sorted, order;
    TRY(sort_keys(call, &job->keys, &sorted, &order));
    const buffer *keys = sorted.memory, *values = job->values;
    for (int order_width = (int)element_width(&order.view); job->keys.count; order_width = 0) {
        launch_plan plan;
        buffer *partials = NULL, *next_keys = NULL;
        const int64_t left = plan_gpu_fold(&plan, &job->problem, order_width);
        if (left) {
            TRY(take_partials(call, &job->problem, left, &partials));
            TRY(take_scratch(call, left * element_width(&sorted.view), &next_keys));
        }
        TRY(add_step(call, &plan,
                     (buffer_list){{job->target, values, keys, job->ledger, order.memory, partials,
                                    next_keys}}));
        if (!left) break;
        read_partials(&job->problem, left);
        keys = next_keys;
        values = partials;
    }
    return NDCL_OK;
}

static ndcl_status scatter_on_cpu(op_call *call, scatter_job *job)
{
    launch_plan plan;
    const buffer *keys = job->keys.array.memory, *values = job->values;
    const int64_t left = plan_cpu_scatter(&plan, &job->problem, false);
    if (left) {
        buffer *partials;
        TRY(take_partials(call, &job->problem, left, &partials));
        TRY(add_step(call, &plan, (buffer_list){{partials, values, keys, job->ledger}}));
        read_partials(&job->problem, left);
        plan_cpu_scatter(&plan, &job->problem, true);
        values = partials;
    }
    return add_step(call, &plan, (buffer_list){{job->target, values, keys, job->ledger}});
}

// Slots in the largest table of a GPU's put.
static int64_t count_slots(const selection *chosen)
{
    const key_space space = find_key_space(&chosen->array.view, chosen->keyed);
    const int64_t count = count_positions(chosen);
    int64_t slots = 0;
    for (int64_t first = 0; first < count; first += BATCH_POSITIONS)
        slots = larger(slots, table_from(&space, first, count).slots);
    return slots;
}

// Makes a scalar among the values an array that lies in the ledger.
static ndcl_status open_ledger(op_call *call, int64_t slots, operand *values, buffer **ledger)
{
    launch_plan plan;
    plan_clear(&plan, 0, LEDGER_CLAIMS + slots, traits_of(call->stream));
    TRY(take_scratch(call, (LEDGER_CLAIMS + slots) * (int64_t)sizeof(uint32_t), ledger));
    if (values->view.kind == NDCL_KIND_SCALAR) {
        memcpy(PARAMETERS(clear_parameters, &plan)->head + LEDGER_SCALAR,
               values->view.payload.opaque, (size_t)element_width(&values->view));
        *values = (operand){row_major(NDCL_KIND_DEVICE, values->view.type, NDCL_RANK_0), *ledger};
    }
    return add_step(call, &plan, (buffer_list){{*ledger}});
}

static ndcl_status launch_scatter(op_call *call, signature id, const selection *chosen,
                                  operand *values)
{
    const device_traits *traits = traits_of(call->stream);
    const bool on_gpu = traits->shape == SHAPE_GPU, puts = id.operation == INDEX_PUT;
    scatter_job job = {.target = chosen->array.memory};
    TRY(open_ledger(call, on_gpu && puts ? count_slots(chosen) : 0, values, &job.ledger));
    TRY(make_keys(call, chosen, job.ledger, &job.keys));
    job.values = values->memory;
    job.problem = (scatter_problem){id, job.keys.space, .traits = traits};

    if (job.keys.count) {
        const ndcl_array spread = ndcl_broadcast(values->view, ndcl_shape_of(chosen->frame));
        lay_out_scatter(&job.problem, &chosen->frame, chosen->positions, &spread);
    } else {
        launch_plan plan;
        begin_plan(&plan, id, false, traits);
        TRY(add_step(call, &plan, (buffer_list){0}));
    }
    if (on_gpu) return puts ? put_on_gpu(call, &job) : fold_on_gpu(call, &job);
    return job.keys.count ? scatter_on_cpu(call, &job) : NDCL_OK;
}

// Leaves a scalar of the array's type, or a view that broadcasts to the selection's shape.
static ndcl_status take_values(op_call *call, const ndcl_array *given, const ndcl_array *frame,
                               operand *values)
{
    if (given->kind == NDCL_KIND_SCALAR) {
        *values = (operand){*given, NULL};
        TRY(check_scalar("values", given));
        return convert_scalar("values", &values->view, frame->type);
    }
    TRY(take_any_input(call, "values", given, values));
    if (!casts_within_kind(given->type, frame->type))
        return FAIL(NDCL_ERROR_TYPE, "values is %s, but array is %s; only ndcl_copy casts that way",
                    describe_type(given->type)->name, describe_type(frame->type)->name);

    while (values->view.rank > frame->rank && values->view.shape[0] == 1)
        values->view = ndcl_select(values->view, 0, 0);
    if (ndcl_broadcast(values->view, ndcl_shape_of(*frame)).kind != NDCL_KIND_ERROR) return NDCL_OK;
    return FAIL(NDCL_ERROR_SHAPE,
                "values has shape %s, which does not broadcast to the %s that the indices select",
                format_shape_of(given).text, format_shape_of(frame).text);
}

static ndcl_status scatter(op_call *call, index_operation operation, const ndcl_array *view,
                           const ndcl_array *given_values, index_arguments given)
{
    operand array, values;
    selection chosen;
    TRY(take_writable(call, "array", view, &array));
    TRY(take_selection(call, &given, &array, &chosen));
    TRY(take_values(call, given_values, &chosen.frame, &values));
    const signature id = index_signature(operation, view->type);
    TRY(check_precision(call->stream, id));

    TRY(bring_selection_to_device(call, &chosen));
    TRY(bring_to_device(call, &values));
    if (values.memory &&
        (!cast_is_move(values.view.type, view->type) || operands_overlap(&values, &array)))
        TRY(set_aside_distinct(call, &values, view->type));
    return launch_scatter(call, id, &chosen, &values);
}

ndcl_status ndcl_put(ndcl_stream *stream, ndcl_array array, ndcl_array indices, ndcl_array values,
                     int axis, const ndcl_index_options *options)
{
    op_call call;
    const index_arguments given = {__func__, 1, &indices, NDCL_AXES(axis), false, options};
    return RUN_CALL(&call, stream, scatter(&call, INDEX_PUT, &array, &values, given));
}

ndcl_status ndcl_put_along_axis(ndcl_stream *stream, ndcl_array array, ndcl_array indices,
                                ndcl_array values, int axis, const ndcl_index_options *options)
{
    op_call call;
    const index_arguments given = {__func__, 1, &indices, NDCL_AXES(axis), true, options};
    return RUN_CALL(&call, stream, scatter(&call, INDEX_PUT, &array, &values, given));
}

ndcl_status ndcl_scatter(ndcl_stream *stream, ndcl_array array, int count,
                         const ndcl_array *indices, ndcl_array values, ndcl_axes axes,
                         const ndcl_index_options *options)
{
    op_call call;
    const index_arguments given = {__func__, count, indices, axes, false, options};
    return RUN_CALL(&call, stream, scatter(&call, INDEX_PUT, &array, &values, given));
}

static ndcl_status reduce_at(op_call *call, ndcl_reduction reduction, const ndcl_array *array,
                             const ndcl_array *values, index_arguments given)
{
    if (reduction == NDCL_SUM) return scatter(call, INDEX_SUM, array, values, given);
    if (reduction == NDCL_MIN) return scatter(call, INDEX_MIN, array, values, given);
    if (reduction == NDCL_MAX) return scatter(call, INDEX_MAX, array, values, given);
    if (!is_reduction((int)reduction)) return refuse_constant(A_REDUCTION, (int)reduction);
    return FAIL(NDCL_ERROR_ARGUMENT, "%s cannot be taken at indices; sum, min and max can",
                ndcl_reduction_name(reduction));
}

// NOLINTNEXTLINE(readability-function-size): NDCL_ARGS spells two of its parameters as one.
ndcl_status ndcl_reduce_at(ndcl_stream *stream, ndcl_array array, ndcl_reduction reduction,
                           int count, const ndcl_array *indices, ndcl_array values, ndcl_axes axes,
                           const ndcl_index_options *options)
{
    op_call call;
    const index_arguments given = {__func__, count, indices, axes, false, options};
    return RUN_CALL(&call, stream, reduce_at(&call, reduction, &array, &values, given));
}
