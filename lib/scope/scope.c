// Beginning and ending scopes.
#include "base/sized.h"
#include "runtime/memory/owners.h"
#include "scope/device_scopes.h"
#include "scope/due.h"
#include "scope/holding.h"
#include "scope/owned.h"
#include "scope/settle.h"
#include "scope/trace.h"

#include <ndcl_scope.h>
#include <stdlib.h>

typedef struct open_scope {
    scope_state state; // It is first, so that a pointer to it is one to the whole.
    ndcl_stream *handle;
    struct open_scope *older;
    uint64_t first_serial;
    owned_list owned;
} open_scope;

typedef struct {
    int count;
    ndcl_array *const *at;
} kept_list;

static ndcl_status open_device_scopes(device_state *device)
{
    device_scopes *fresh = malloc(sizeof *fresh);
    if (!fresh) return OUT_OF_HOST_MEMORY();
    pthread_mutex_lock(&device->context.lock);
    if (!device->scopes) {
        pthread_mutex_init(&fresh->lock, NULL);
        fresh->backlogs = NULL;
        open_known_chains(&fresh->known);
        device->scopes = fresh;
        fresh = NULL;
    }
    pthread_mutex_unlock(&device->context.lock);
    free(fresh);
    return NDCL_OK;
}

static void close_device_scopes(device_state *device)
{
    close_known_chains(&device->scopes->known, device->programs);
    pthread_mutex_destroy(&device->scopes->lock);
    free(device->scopes);
}

static ndcl_status open_backlog(stream_state *stream)
{
    if (!stream->device->scopes) TRY(open_device_scopes(stream->device));
    device_scopes *all = stream->device->scopes;
    pthread_mutex_lock(&all->lock);
    struct {
        backlog held;
        trace found;
    } *fresh = stream->backlog ? NULL : calloc(1, sizeof *fresh);
    if (fresh) {
        fresh->held.stream = stream;
        fresh->held.trace = &fresh->found;
        fresh->held.next = all->backlogs;
        pthread_mutex_init(&fresh->held.lock, NULL);
        stream->backlog = all->backlogs = &fresh->held;
    }
    pthread_mutex_unlock(&all->lock);
    return stream->backlog ? NDCL_OK : OUT_OF_HOST_MEMORY();
}

static ndcl_status begin_scope(ndcl_stream *handle, ndcl_stream **begun,
                               const ndcl_scope_options *given)
{
    ndcl_scope_options options;
    stream_state *stream;
    scope_state *outer;
    TRY(check_pointer("scope", begun));
    *begun = NULL;
    // Inside a scope that has failed it still begins, so that it can release what it adopts.
    const ndcl_status earlier = resolve_stream(handle, &stream, &outer);
    if (!stream) return earlier;
    TRY(READ_UNRESERVED(&options, given));
    if (!stream->backlog) TRY(open_backlog(stream));

    open_scope *scope = malloc(sizeof *scope);
    if (!scope || !(scope->handle = open_handle(HANDLE_SCOPE, scope))) {
        free(scope);
        return OUT_OF_HOST_MEMORY();
    }
    scope->state.stream = stream;
    scope->state.outer = outer;
    scope->state.root = outer ? outer->root : &scope->state;
    scope->state.fuses = !options.unfused && (!outer || outer->fuses);
    scope->state.message[0] = '\0';
    atomic_init(&scope->state.calls, 0);
    atomic_init(&scope->state.failure, NDCL_OK);
    begin_owned(&scope->owned);

    backlog *held = stream->backlog;
    pthread_mutex_lock(&held->lock);
    scope->first_serial = held->serial;
    scope->older = held->open;
    held->open = scope;
    pthread_mutex_unlock(&held->lock);
    *begun = scope->handle;
    return earlier;
}

ndcl_status ndcl_begin_scope(ndcl_stream *stream, ndcl_stream **scope,
                             const ndcl_scope_options *options)
{
    return conclude(stream, __func__, begin_scope(stream, scope, options));
}

static ndcl_status adopt(scope_state *scope, uint64_t handle)
{
    backlog *held = scope->stream->backlog;
    pthread_mutex_lock(&held->lock);
    const ndcl_status status = add_owned(&((open_scope *)scope)->owned, handle);
    pthread_mutex_unlock(&held->lock);
    return status;
}

static bool owns(const open_scope *scope, const ndcl_array *array)
{
    return array && array->kind == NDCL_KIND_DEVICE &&
           is_owned(&scope->owned, array->payload.handle);
}

// Two views of one array become two owners.
static ndcl_status check_kept(open_scope *scope, kept_list kept, int i)
{
    ndcl_array *array = kept.at[i];
    TRY(check_pointer("the pointer", array));
    if (array->kind == NDCL_KIND_UNSET) return NDCL_OK;
    buffer *memory;
    TRY(borrow_buffer("the array", array, &memory));
    bool is_repeated = false;
    for (int earlier = 0; earlier < i; earlier++)
        is_repeated |= kept.at[earlier] != array && kept.at[earlier]->kind == NDCL_KIND_DEVICE &&
                       kept.at[earlier]->payload.handle == array->payload.handle;

    ndcl_status status = NDCL_OK;
    ndcl_array second = *array;
    if (is_repeated && owns(scope, array) && !(status = add_owner(memory, &second))) {
        if ((status = add_owned(&scope->owned, second.payload.handle)))
            drop_owner(&second);
        else
            *array = second;
    }
    release_buffer(memory);
    return status;
}

static ndcl_status check_all_kept(open_scope *scope, kept_list *kept)
{
    const kept_list given = *kept;
    if (given.count < 0 || !given.at) kept->count = 0;
    if (given.count < 0) return FAIL(NDCL_ERROR_ARGUMENT, "count is %d", given.count);
    if (given.count) TRY(check_pointer("kept", given.at));
    for (int i = 0; i < given.count && !scope->state.failure; i++) {
        const ndcl_status status = check_kept(scope, given, i);
        if (status) return FAIL(status, "kept[%d]: %s", i, ndcl_last_error());
    }
    return NDCL_OK;
}

static bool belongs_to_root(const buffer *promise, const void *root)
{
    return promise->maker->from.root == root;
}

// A root leaves no call behind. An inner scope passes its calls on, with the arrays that it keeps.
static ndcl_status pass_on(backlog *held, open_scope *scope)
{
    open_scope *outer = (open_scope *)scope->state.outer;
    if (!outer)
        return store_and_compute(held, scope->first_serial, belongs_to_root, scope,
                                 "the scope ends");
    TRY(stop_using_released(held, scope->first_serial, NULL));
    for (size_t i = 0; i < scope->owned.count; i++)
        TRY(add_owned(&outer->owned, scope->owned.handles[i]));
    return NDCL_OK;
}

static void note_failure(open_scope *scope, ndcl_status status)
{
    if (blame("ndcl_end_scope", status)) fail_scope(&scope->state, status);
}

static void discard_kept(open_scope *scope, kept_list kept)
{
    for (int i = 0; i < kept.count; i++) {
        if (owns(scope, kept.at[i])) *kept.at[i] = (ndcl_array){0};
    }
    release_owned(&scope->owned, 0, NULL);
}

static bool lies_within(const scope_state *inner, const scope_state *outer)
{
    while (inner && inner != outer)
        inner = inner->outer;
    return inner;
}

// The newest of the scope and those inside it, which has none inside itself.
static open_scope **find_link(backlog *held, const open_scope *scope)
{
    open_scope **link = &held->open;
    while (*link && !lies_within(&(*link)->state, &scope->state))
        link = &(*link)->older;
    return link;
}

// The calls before a failure still take effect, as they would have outside a scope.
static ndcl_status end_innermost(backlog *held, open_scope **link, kept_list kept)
{
    open_scope *scope = *link;
    scope_state *state = &scope->state;
    for (const scope_state *around = state->outer; around; around = around->outer) {
        if (around->failure) fail_scope(state, FAIL(around->failure, "%s", around->message));
    }
    note_failure(scope, check_all_kept(scope, &kept));
    if (state->failure) discard_kept(scope, kept);
    release_owned(&scope->owned, kept.count, kept.at);
    sweep_calls(held, scope->first_serial);
    note_failure(scope, pass_on(held, scope));
    if (state->failure) discard_kept(scope, kept);
    if (!state->outer) abandon_calls(held, state, scope->first_serial);
    for (int i = 0; i < kept.count; i++) {
        if (owns(scope, kept.at[i])) kept.at[i]->flags |= NDCL_FLAG_OWNER;
    }

    const ndcl_status status = state->failure;
    if (status) set_message("%s", state->message);
    if (status && state->outer) fail_scope(state->outer, status);
    *link = scope->older;
    close_handle(HANDLE_SCOPE, scope->handle);
    end_owned(&scope->owned);
    free(scope);
    return status;
}

static ndcl_status end_scope(backlog *held, open_scope *scope, kept_list kept)
{
    open_scope **link;
    while (*(link = find_link(held, scope)) != scope)
        (void)end_innermost(held, link, (kept_list){0}); // Its failure passes outwards.
    return end_innermost(held, link, kept);
}

ndcl_status ndcl_end_scope(ndcl_stream *scope, int count, ndcl_array *const *kept)
{
    open_scope *self = find_object(HANDLE_SCOPE, scope);
    if (!self) return blame(__func__, explain_stale(HANDLE_SCOPE, "scope", scope));
    backlog *held = self->state.stream->backlog;
    pthread_mutex_lock(&held->lock);
    const ndcl_status status = end_scope(held, self, (kept_list){count, kept});
    pthread_mutex_unlock(&held->lock);
    return status;
}

static void close_backlog(stream_state *stream)
{
    backlog *held = stream->backlog;
    const saved_message earlier = save_message();
    pthread_mutex_lock(&held->lock);
    while (held->open)
        (void)end_innermost(held, &held->open, (kept_list){0});
    pthread_mutex_unlock(&held->lock);
    restore_message(&earlier);

    device_scopes *all = stream->device->scopes;
    pthread_mutex_lock(&all->lock);
    backlog **link = &all->backlogs;
    while (*link != held)
        link = &(*link)->next;
    *link = held->next;
    pthread_mutex_unlock(&all->lock);
    pthread_mutex_destroy(&held->lock);
    free_spare_calls(held);
    free(held);
}

const scope_services scopes = {
    .adopt = adopt,
    .hold = hold_work,
    .catch_up = catch_up_with,
    .catch_up_all = catch_up_with_all,
    .settle = settle_use,
    .release = settle_release,
    .close_stream = close_backlog,
    .close_device = close_device_scopes,
};
