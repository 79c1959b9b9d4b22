#include "scope/settle.h"

#include "scope/device_scopes.h"
#include "scope/due.h"
#include "scope/goals.h"

static bool is_last_result(const buffer *promise, const void *context)
{
    (void)context;
    return promise->held.reads == 0;
}

static void lock_backlog(backlog *held)
{
    pthread_mutex_lock(&held->lock);
    held->at_fault = NULL;
}

// A held call's failure is its scope's, whoever had it run.
static ndcl_status unlock_backlog(backlog *held, ndcl_status status)
{
    if (status && held->at_fault) fail_scope(held->at_fault, status);
    pthread_mutex_unlock(&held->lock);
    return status;
}

static device_scopes *scopes_around(const buffer *array)
{
    return ((device_state *)((char *)array->pool - offsetof(device_state, pool)))->scopes;
}

// Another stream settles a promise before it uses it, so one is only ever its maker's.
static bool is_promised_by(const backlog *held, const buffer *array)
{
    return array->queue == held->stream->queue.number && array->maker;
}

static ndcl_status catch_up_locked(backlog *held, reliance reason)
{
    if (reason == FOR_EVENT) {
        TRY(store_and_compute(held, 0, NULL, NULL, "an event or a queue is asked for"));
        sweep_calls(held, 0);
        return NDCL_OK;
    }
    if (reason == FOR_WAIT) {
        const uint64_t first = held->waited_before;
        held->waited_before = held->serial;
        TRY(store_and_compute(held, first, is_last_result, NULL, "the host waits"));
    } else {
        TRY(store_assignments(held, "the host waits"));
    }
    TRY(compute_readers(held, NULL, "the host waits, and may then change an input"));
    held->overdue_before = held->serial;
    return NDCL_OK;
}

ndcl_status catch_up_with(stream_state *stream, reliance reason)
{
    backlog *held = stream->backlog;
    lock_backlog(held);
    return unlock_backlog(held, held->open ? catch_up_locked(held, reason) : NDCL_OK);
}

ndcl_status catch_up_with_all(device_state *device, reliance reason)
{
    ndcl_status status = NDCL_OK;
    pthread_mutex_lock(&device->scopes->lock);
    for (const backlog *each = device->scopes->backlogs; each && !status; each = each->next)
        status = catch_up_with(each->stream, reason);
    pthread_mutex_unlock(&device->scopes->lock);
    return status;
}

static ndcl_status settle_locked(backlog *held, buffer *used, intent use)
{
    const char *reason = "a call that cannot be fused uses it";
    if (is_promised_by(held, used)) TRY(compute(held, used, reason));
    for (int i = 0; i < held->assignment_count; i++) {
        if (may_share_memory(held->assignments[i].target.memory, used))
            TRY(store_assignments(held, reason));
    }
    if (use == TO_READ) return NDCL_OK;
    return compute_readers(held, used, "a call that cannot be fused changes an input");
}

static ndcl_status settle_in(backlog *held, buffer *used, intent use)
{
    lock_backlog(held);
    return unlock_backlog(held, settle_locked(held, used, use));
}

// Only a call that is overdue can have been ordered before this use, and the host waits for those.
static ndcl_status settle_elsewhere(device_scopes *all, buffer *used, intent use,
                                    const backlog *own)
{
    ndcl_status status = NDCL_OK;
    pthread_mutex_lock(&all->lock);
    for (backlog *each = all->backlogs; each && !status; each = each->next) {
        if (each != own) status = settle_in(each, used, use);
    }
    pthread_mutex_unlock(&all->lock);
    return status;
}

ndcl_status settle_use(buffer *used, intent use, stream_state *user, bool is_held)
{
    backlog *own = user ? user->backlog : NULL;
    if (!user || used->queue != user->queue.number)
        TRY(settle_elsewhere(scopes_around(used), used, use, own));
    return own && !is_held ? settle_in(own, used, use) : NDCL_OK;
}

// Returns whether it has given up the reference.
static bool settle_release_in(backlog *held, buffer *released)
{
    lock_backlog(held);
    const bool is_promise = is_promised_by(held, released);
    if (is_promise) let_go_of(held, released);
    if (is_promise || !held->open) {
        (void)unlock_backlog(held, NDCL_OK);
        return is_promise;
    }
    // A failure here is the scope's, and not the release's.
    const saved_message earlier = save_message();
    const held_call *oldest = find_oldest_reader(held, &released->held);
    const uint64_t first = oldest ? oldest->from.serial : UINT64_MAX;
    (void)unlock_backlog(held, stop_using_released(held, first, released));
    restore_message(&earlier);
    return false;
}

void settle_release(buffer *released)
{
    device_scopes *all = scopes_around(released);
    bool is_gone = false;
    pthread_mutex_lock(&all->lock);
    for (backlog *each = all->backlogs; each && !is_gone; each = each->next)
        is_gone = settle_release_in(each, released);
    pthread_mutex_unlock(&all->lock);
    if (!is_gone) release_buffer(released);
}
