#include "call/call.h"

#include "base/integers.h"
#include "base/types.h"
#include "device/fork.h"
#include "runtime/memory/foreign.h"
#include "runtime/memory/owners.h"
#include "view/overlap.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

ndcl_status begin_call(op_call *call, ndcl_stream *stream)
{
    call->handle = stream;
    call->subject = call->held_as = NULL;
    call->held = call->usual_held;
    call->held_count = 0;
    call->held_capacity = USUAL_HELD;
    begin_steps(&call->steps);
    call->result_count = 0;
    call->may_find_strays = false;
    call->refusal = resolve_stream(stream, &call->stream, &call->scope);
    // Threads that share a scope may lose a count, which serves only messages.
    atomic_int *calls = call->scope ? &call->scope->root->calls : NULL;
    if (calls) atomic_store_explicit(calls, *calls + 1, memory_order_relaxed);
    return call->refusal;
}

// Takes over a reference, even if it fails.
static ndcl_status hold(op_call *call, buffer *memory)
{
    if (call->held_count == call->held_capacity) {
        const size_t bytes = (size_t)call->held_count * sizeof(buffer *);
        buffer **grown = call->held_count <= INT_MAX / 2 ? malloc(2 * bytes) : NULL;
        if (!grown) {
            release_buffer(memory);
            return OUT_OF_HOST_MEMORY();
        }
        memcpy(grown, call->held, bytes);
        if (call->held != call->usual_held) free(call->held);
        call->held = grown;
        call->held_capacity *= 2;
    }
    call->held[call->held_count++] = memory;
    return NDCL_OK;
}

static void let_go(op_call *call, int kept)
{
    for (int i = kept; i < call->held_count; i++)
        release_buffer(call->held[i]);
    call->held_count = kept;
}

ndcl_status add_idle_step(op_call *call, signature id)
{
    launch_plan plan;
    begin_plan(&plan, id, false, traits_of(call->stream));
    return add_step(call, &plan, (buffer_list){0});
}

ndcl_status run_and_let_go(op_call *call, int kept)
{
    TRY(run_steps(call));
    let_go(call, kept);
    return NDCL_OK;
}

ndcl_status end_call(op_call *call, const char *function, ndcl_status status)
{
    if (!status) status = run_steps(call);
    end_steps(&call->steps);
    // Only after the launches, or another thread's wait could read the report before them.
    if (call->may_find_strays) call->stream->strays.is_unread = true;
    for (int i = 0; i < call->result_count; i++) {
        if (status)
            drop_owner(&call->results[i].owner);
        else
            *call->results[i].destination = call->results[i].owner;
    }
    let_go(call, 0);
    if (call->held != call->usual_held) free(call->held);
    return conclude(call->handle, call->subject ? call->subject : function, status);
}

ndcl_status borrow_buffer(const char *name, const ndcl_array *view, buffer **borrowed)
{
    TRY(check_array(name, view, NDCL_KIND_DEVICE));
    TRY(check_not_forked());
    *borrowed = borrow_owned(view);
    if (*borrowed) return NDCL_OK;
    return explain_stale(HANDLE_ARRAY, name, NULL);
}

ndcl_status check_within_buffer(const char *name, const operand *checked)
{
    if (element_count(&checked->view) == 0) return NDCL_OK;

    const extent reach = extent_of(&checked->view);
    const int64_t width = element_width(&checked->view);
    if (reach.first >= 0 && (reach.last + 1) * width <= checked->memory->bytes) return NDCL_OK;
    return FAIL(NDCL_ERROR_SHAPE,
                "%s spans elements %" PRId64 " to %" PRId64 " of a buffer that holds %" PRId64,
                name, reach.first, reach.last, checked->memory->bytes / width);
}

ndcl_status settle_buffer(const char *name, buffer *used, intent use, const op_call *call)
{
    const held_uses *held = held_uses_of(used);
    if (held->writes || (use == TO_WRITE && held->reads))
        TRY(scopes.settle(used, use, call ? call->stream : NULL, call && call->held_as));
    if (held->writes || used->memory) return NDCL_OK;
    return FAIL(NDCL_ERROR_HANDLE, "%s was never computed, because its scope failed", name);
}

static ndcl_status take(op_call *call, const char *name, const ndcl_array *view, intent use,
                        operand *taken)
{
    TRY(borrow_buffer(name, view, &taken->memory));
    taken->view = *view;
    TRY(hold(call, taken->memory));
    if (taken->memory->pool != &call->stream->device->pool)
        return FAIL(NDCL_ERROR_HANDLE, "%s belongs to another device than the stream", name);
    TRY(check_within_buffer(name, taken));
    TRY(settle_buffer(name, taken->memory, use, call));
    return use_buffer(taken->memory, &call->stream->queue);
}

ndcl_status take_input(op_call *call, const char *name, const ndcl_array *view, operand *input)
{
    return take(call, name, view, TO_READ, input);
}

ndcl_status take_listed(op_call *call, const char *name, const ndcl_array *views, int index,
                        operand *input)
{
    const ndcl_status status = take_input(call, "the array", &views[index], input);
    if (status) set_message("%s[%d]: %s", name, index, ndcl_last_error());
    return status;
}

static ndcl_status check_distinct(const char *name, const ndcl_array *view)
{
    if (!may_overlap_itself(view)) return NDCL_OK;
    return FAIL(NDCL_ERROR_ARGUMENT,
                "%s overlaps itself, as a broadcast view does: its shape is %s and its strides %s",
                name, format_shape_of(view).text, format_shape(view->rank, view->strides).text);
}

ndcl_status take_writable(op_call *call, const char *name, const ndcl_array *view, operand *output)
{
    TRY(take(call, name, view, TO_WRITE, output));
    if (output->memory->is_read_only)
        return FAIL(NDCL_ERROR_ARGUMENT, "%s was lent to ndcl as read-only", name);
    return check_distinct(name, view);
}

static ndcl_status check_output_type(const char *name, int type, const result_spec *result)
{
    if (result->casts_freely || casts_within_kind(result->type, type)) return NDCL_OK;
    return FAIL(NDCL_ERROR_TYPE, "%s is %s, but the result is %s; only ndcl_copy casts that way",
                name, describe_type(type)->name, describe_type(result->type)->name);
}

static ndcl_status check_fits(const char *name, const ndcl_array *view, const result_spec *result)
{
    if (!has_shape(view, &result->shape))
        return FAIL(NDCL_ERROR_SHAPE, "%s has shape %s, but the result has shape %s", name,
                    format_shape_of(view).text,
                    format_shape(result->shape.rank, result->shape.length).text);
    return check_output_type(name, view->type, result);
}

ndcl_status hand_over(op_call *call, const operand *array, ndcl_array *destination)
{
    if (call->result_count == MAX_RESULTS)
        return FAIL(NDCL_ERROR_ARGUMENT, "a call makes at most %d new arrays", MAX_RESULTS);
    ndcl_array *owner = &call->results[call->result_count].owner;
    *owner = array->view;
    owner->flags = NDCL_FLAG_OWNER;
    TRY(add_owner(array->memory, owner));
    call->results[call->result_count++].destination = destination;
    return call->scope ? scopes.adopt(call->scope, owner->payload.handle) : NDCL_OK;
}

static ndcl_status take_new(op_call *call, const char *name, const ndcl_array *request,
                            const result_spec *result, operand *output)
{
    const int type = request->type == NDCL_NO_TYPE ? result->type : request->type;
    TRY(blame(name, check_pointer("the pointer to the new array", request->payload.result)));
    TRY(blame(name, check_type("the type", type)));
    TRY(check_output_type(name, type, result));
    TRY(take_temporary(call, type, result->shape, output));
    return hand_over(call, output, request->payload.result);
}

ndcl_status take_output(op_call *call, const char *name, const ndcl_array *view,
                        const result_spec *result, operand *output)
{
    if (view->kind == NDCL_KIND_NEW) return take_new(call, name, view, result, output);
    TRY(take_writable(call, name, view, output));
    return check_fits(name, view, result);
}

// Unlike other broadcasting, assignment also drops leading axes of length 1.
static ndcl_status broadcast_source(ndcl_array *source, const ndcl_array *destination)
{
    const ndcl_shape shape = ndcl_shape_of(*destination);
    if (has_shape(source, &shape)) return NDCL_OK;

    ndcl_array view = *source;
    while (view.rank > shape.rank && view.shape[0] == 1)
        view = ndcl_select(view, 0, 0);
    view = ndcl_broadcast(view, shape);
    if (view.kind == NDCL_KIND_ERROR)
        return FAIL(NDCL_ERROR_SHAPE, "shape %s does not broadcast to the destination's, %s",
                    format_shape_of(source).text, format_shape_of(destination).text);
    *source = view;
    return NDCL_OK;
}

ndcl_status take_assigned(op_call *call, const ndcl_array *destination, ndcl_array *source,
                          bool casts_freely, operand *output)
{
    const char *name = "destination";
    const result_spec result = {source->type, ndcl_shape_of(*source), casts_freely};
    if (destination->kind == NDCL_KIND_NEW)
        return take_new(call, name, destination, &result, output);
    TRY(take_writable(call, name, destination, output));
    TRY(broadcast_source(source, destination));
    return check_output_type(name, destination->type, &result);
}

ndcl_status check_host_output(const char *name, const ndcl_array *view, const result_spec *result)
{
    TRY(check_array(name, view, NDCL_KIND_HOST));
    TRY(check_distinct(name, view));
    return check_fits(name, view, result);
}

ndcl_status take_scratch(op_call *call, int64_t bytes, buffer **scratch)
{
    TRY((call->held_as ? create_promise : create_buffer)(&call->stream->device->pool,
                                                         &call->stream->queue, bytes, scratch));
    return hold(call, *scratch);
}

ndcl_status take_temporary(op_call *call, int type, ndcl_shape shape, operand *temporary)
{
    temporary->view = row_major(NDCL_KIND_DEVICE, type, shape);
    TRY(ndcl_check(temporary->view));
    const int64_t bytes = element_count(&temporary->view) * element_width(&temporary->view);
    return take_scratch(call, bytes, &temporary->memory);
}

ndcl_status take_temporary_like(op_call *call, int type, ndcl_shape shape, const int64_t *model,
                                operand *temporary)
{
    TRY(take_temporary(call, type, shape, temporary));
    for (int axis = 0; axis < shape.rank; axis++) {
        const int64_t own = magnitude(model[axis]);
        temporary->view.strides[axis] = 1;
        for (int other = 0; other < shape.rank; other++) {
            const int64_t stride = magnitude(model[other]);
            if (stride < own || (stride == own && other > axis))
                temporary->view.strides[axis] *= larger(shape.length[other], 1);
        }
    }
    return NDCL_OK;
}

ndcl_status take_table(op_call *call, const table_recipe *recipe, buffer **table)
{
    device_state *device = call->stream->device;
    TRY(find_table(&device->tables, &device->pool, recipe, table));
    return hold(call, *table);
}

ndcl_status take_stray_report(op_call *call, const buffer **report)
{
    TRY(open_stray_report(&call->stream->strays, &call->stream->device->context));
    *report = &call->stream->strays.report;
    call->may_find_strays = true;
    return NDCL_OK;
}

static bool test_overlap(const operand *a, const operand *b,
                         bool (*test)(const ndcl_array *, const ndcl_array *))
{
    if (a->memory == b->memory) return test(&a->view, &b->view);

    int64_t bytes;
    if (!find_distance(a->memory, b->memory, &bytes)) return false;
    ndcl_array from_a = b->view;
    from_a.offset += bytes / element_width(&from_a);
    return test(&a->view, &from_a);
}

bool operands_overlap(const operand *a, const operand *b)
{
    return test_overlap(a, b, may_overlap);
}

bool operands_collide(const operand *a, const operand *b)
{
    return test_overlap(a, b, must_overlap);
}
