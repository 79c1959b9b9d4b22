#include "scope/holding.h"

#include "scope/due.h"
#include "scope/goals.h"
#include "view/compose.h"

#include <string.h>

// A long loop starts to run at this depth, and so keeps few calls and the device busy.
enum { MAX_DEPTH = 2 * MAX_STATEMENTS };

static int count_arguments(const signature *id)
{
    return id->kernel ? id->kernel->declared.argument_count : 2;
}

// Counts the assignments to memory that the array may share, and finds one to just its view. Other
// views are not tested for overlap, or lengths would decide where a chain is cut.
static int find_assignments(backlog *held, const operand *array, assignment **same)
{
    int count = 0;
    *same = NULL;
    for (assignment *each = held->assignments; each < held->assignments + held->assignment_count;
         each++) {
        if (!may_share_memory(each->target.memory, array->memory)) continue;
        count++;
        if (each->target.memory == array->memory && same_layout(&each->target.view, &array->view))
            *same = each;
    }
    return count;
}

static bool covers_buffer(const operand *array)
{
    return array->view.offset == 0 && is_one_run(&array->view) &&
           element_count(&array->view) * element_width(&array->view) == array->memory->bytes;
}

// Runs whatever the new call cannot simply follow.
static ndcl_status clear_way(backlog *held, const scope_state *root, const operand *array,
                             const parameter *declared)
{
    buffer *promise = array->memory;
    bool writes = is_written(declared);
    if (!promise->maker) {
        assignment *same;
        const int count = find_assignments(held, array, &same);
        if (!count) return NDCL_OK;
        if (count > 1 || !same || same->from.root != root)
            return store_assignments(held, "another view of its array is used");
        promise = same->value.memory;
        writes = false;
    }
    if (!promise->maker) return NDCL_OK;
    if (promise->maker->from.root != root) return compute(held, promise, "another scope uses it");
    // Otherwise each round of a loop that looks at its result would have a longer chain.
    if (promise->maker->from.serial < held->overdue_before && declared->role != ROLE_OUT)
        return compute(held, promise, "the host has waited since");
    if (promise->maker->depth >= MAX_DEPTH) return compute(held, promise, "the chain is long");
    if (writes && !covers_buffer(array)) return compute(held, promise, "a part of it is written");
    return NDCL_OK;
}

// What a view holds by now is the value that is waiting to be assigned to it.
static void take_operand(backlog *held, operand *input, const operand *given)
{
    assignment *same = NULL;
    if (given->memory && held->assignment_count) find_assignments(held, given, &same);
    *input = same ? same->value : *given;
    input->view.type = given->view.type;
}

// Only one that a launch carries is left on the host, so it is small and packed.
static size_t host_bytes(const ndcl_array *view)
{
    if (view->kind != NDCL_KIND_HOST || !element_count(view)) return 0;
    return (size_t)((extent_of(view).last + 1) * element_width(view));
}

static held_call *create_call(backlog *held, scope_state *root, const held_work *work)
{
    const int count = count_arguments(&work->program);
    size_t bytes = 0;
    for (int n = 0; n < count; n++)
        bytes += host_bytes(&work->arguments[n].view);
    held_call *call = allocate_call(held, count, bytes);
    if (!call) return NULL;

    call->from = (origin){held->serial++, root, work->function, root->calls};
    call->program = work->program;
    const ndcl_array *target = &work->arguments[0].view;
    if (work->shape) {
        call->shape = *work->shape;
    } else {
        call->shape.rank = target->rank;
        memcpy(call->shape.length, target->shape, sizeof call->shape.length);
    }
    call->reduces = work->reduction;
    if (work->reduction) call->reduction = *work->reduction;
    call->reached_in = 0;
    char *spare = (char *)&call->arguments[count];
    for (int n = 0; n < count; n++) {
        held_argument *argument = &call->arguments[n];
        const ndcl_array *given = &work->arguments[n].view;
        argument->input.memory = argument->result = NULL;
        argument->result_type = given->type;
        if (parameter_at(&work->program, n)->role == ROLE_OUT) continue;
        take_operand(held, &argument->input, &work->arguments[n]);
        if (!host_bytes(given)) continue;
        argument->input.view.payload.host = memcpy(spare, given->payload.host, host_bytes(given));
        spare += host_bytes(given);
    }
    return call;
}

// The promise is about to be overwritten, so its maker and readers get `stand_in` in its place.
static void set_old_value_aside(backlog *held, buffer *promise, buffer *stand_in)
{
    for (held_call *call = find_oldest_reader(held, &promise->held); call; call = call->newer) {
        for (held_argument *each = call->arguments; each < call->arguments + call->count; each++) {
            if (each->input.memory != promise) continue;
            retain_buffer(each->input.memory = stand_in);
            (each->counted = &stand_in->held)->reads++;
            promise->held.reads--;
            release_buffer(promise);
        }
    }
    owe(promise->maker, output_of(promise), stand_in);
    release_buffer(promise);
}

static void assign(backlog *held, const operand *target, buffer *value, origin from)
{
    assignment *entry;
    find_assignments(held, target, &entry);
    retain_buffer(target->memory);
    retain_buffer(value);
    held_uses_of(target->memory)->writes++;
    if (entry)
        end_assignment(held, entry);
    else
        entry = &held->assignments[held->assignment_count++];
    *entry = (assignment){*target, whole_promise(value), held_uses_of(target->memory), from};
}

// `spare` is a promise for the output, unless that is a new one itself.
static void add_output(backlog *held, held_call *call, int n, const operand *target, buffer *spare)
{
    if (target->memory->memory) {
        owe(call, n, spare);
        assign(held, target, spare, call->from);
        return;
    }
    if (spare) set_old_value_aside(held, target->memory, spare);
    owe(call, n, target->memory);
}

static ndcl_status add_call(backlog *held, scope_state *root, const held_work *work)
{
    const int count = count_arguments(&work->program);
    if (held->assignment_count + count > MAX_ASSIGNMENTS)
        TRY(store_assignments(held, "many arrays are waiting to be written"));
    for (int n = 0; n < count; n++) {
        const operand *array = &work->arguments[n];
        if (array->memory && held_uses_of(array->memory)->writes)
            TRY(clear_way(held, root, array, parameter_at(&work->program, n)));
    }

    buffer *spares[MAX_PARAMETERS] = {0};
    ndcl_status status = NDCL_OK;
    for (int n = 0; n < count && !status; n++) {
        const operand *array = &work->arguments[n];
        if (array->memory && is_written(parameter_at(&work->program, n)) &&
            (array->memory->memory || array->memory->maker))
            status = create_promise(array->memory->pool, &held->stream->queue,
                                    element_count(&array->view) * element_width(&array->view),
                                    &spares[n]);
    }
    held_call *call = status ? NULL : create_call(held, root, work);
    if (call) append_call(held, call);
    for (int n = 0; call && n < count; n++) {
        if (work->arguments[n].memory && is_written(parameter_at(&work->program, n)))
            add_output(held, call, n, &work->arguments[n], spares[n]);
    }
    for (int n = 0; n < count; n++) {
        if (spares[n]) let_go_of(held, spares[n]);
    }
    return call ? NDCL_OK : OUT_OF_HOST_MEMORY();
}

ndcl_status hold_work(scope_state *scope, const held_work *work)
{
    backlog *held = scope->stream->backlog;
    pthread_mutex_lock(&held->lock);
    const ndcl_status status = add_call(held, scope->root, work);
    pthread_mutex_unlock(&held->lock);
    return status;
}
