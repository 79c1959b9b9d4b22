#include "scope/settle.h"

#include "scope/device_scopes.h"
#include "scope/goals.h"

static bool is_last_result(const buffer *promise, const void *context)
{
    (void)context;
    return promise->held.reads == 0;
}

static ndcl_status catch_up_locked(backlog *held, reliance reason)
{
    if (reason == FOR_EVENT) {
        TRY(store_and_compute(held, 0, NULL, NULL, "an event or a queue is asked for"));
        sweep_calls(held, 0);
        return NDCL_OK;
    }
    if (reason == FOR_WAIT)
        TRY(store_and_compute(held, held->overdue_before, is_last_result, NULL, "the host waits"));
    else
        TRY(store_assignments(held, "the host waits"));
    TRY(compute_readers(held, NULL, "the host waits, and may then change an input"));
    held->overdue_before = held->serial;
    return NDCL_OK;
}

ndcl_status catch_up_with(stream_state *stream, reliance reason)
{
    backlog *held = stream->backlog;
    pthread_mutex_lock(&held->lock);
    const ndcl_status status = held->open ? catch_up_locked(held, reason) : NDCL_OK;
    pthread_mutex_unlock(&held->lock);
    return status;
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
    // Another stream settles a promise before it uses it, so one is only ever its maker's.
    if (used->queue == held->stream->queue.number && used->maker) TRY(compute(held, used, reason));
    for (int i = 0; i < held->assignment_count; i++) {
        if (may_share_memory(held->assignments[i].target.memory, used))
            TRY(store_assignments(held, reason));
    }
    if (use == TO_READ) return NDCL_OK;
    return compute_readers(held, used, "a call that cannot be fused changes an input");
}

static ndcl_status settle_in(backlog *held, buffer *used, intent use)
{
    pthread_mutex_lock(&held->lock);
    const ndcl_status status = settle_locked(held, used, use);
    pthread_mutex_unlock(&held->lock);
    return status;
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
    const device_state *device =
        (device_state *)((char *)used->pool - offsetof(device_state, pool));
    backlog *own = user ? user->backlog : NULL;
    if (!user || used->queue != user->queue.number)
        TRY(settle_elsewhere(device->scopes, used, use, own));
    return own && !is_held ? settle_in(own, used, use) : NDCL_OK;
}
