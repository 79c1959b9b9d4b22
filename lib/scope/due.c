#include "scope/due.h"

#include "scope/goals.h"

// Whether only held calls keep its memory. The caller holds one more reference to `borrowed`.
static bool is_released(const buffer *array, const buffer *borrowed)
{
    return array->memory && !array->is_exposed &&
           array->references - (array == borrowed) == array->held.reads + array->held.writes;
}

// An array that is released will never be read again, but as it is now.
static void drop_needless_assignments(backlog *held, const buffer *borrowed)
{
    int kept = 0;
    for (int i = 0; i < held->assignment_count; i++) {
        if (is_released(held->assignments[i].target.memory, borrowed))
            end_assignment(held, &held->assignments[i]);
        else if (kept++ != i)
            held->assignments[kept - 1] = held->assignments[i];
    }
    held->assignment_count = kept;
}

static ndcl_status list_assignments(backlog *held, goal_list *list, const char *reason)
{
    drop_needless_assignments(held, NULL);
    for (int i = 0; i < held->assignment_count; i++) {
        assignment *entry = &held->assignments[i];
        TRY(list_goal(held, list, entry->value.memory, entry, reason));
    }
    return NDCL_OK;
}

// A failure costs only the assignments that depend on what failed.
static void salvage_assignments(backlog *held, ndcl_status failure)
{
    const saved_message first = save_message();
    scope_state *at_fault = held->at_fault;
    for (int i = 0; i < held->assignment_count; i++) {
        assignment *entry = &held->assignments[i];
        if (!store_alone(held, entry)) continue;
        restore_message(&first);
        fail_scope(entry->from.root, failure);
        end_assignment(held, entry);
    }
    restore_message(&first);
    held->at_fault = at_fault;
}

static ndcl_status list_promises(backlog *held, goal_list *list, uint64_t first,
                                 promise_test *chooses, const void *context, const char *reason)
{
    for (held_call *call = held->newest; call && call->from.serial >= first; call = call->older) {
        for (int n = 0; n < call->count; n++) {
            buffer *result = call->arguments[n].result;
            bool is_chosen = result && is_wanted(result) && (!chooses || chooses(result, context));
            for (int i = 0; is_chosen && i < held->assignment_count; i++)
                is_chosen = held->assignments[i].value.memory != result;
            if (is_chosen) TRY(list_goal(held, list, result, NULL, reason));
        }
    }
    return NDCL_OK;
}

ndcl_status store_and_compute(backlog *held, uint64_t first, promise_test *chooses,
                              const void *context, const char *reason)
{
    goal_list list = {0};
    ndcl_status status = list_assignments(held, &list, reason);
    if (!status) status = list_promises(held, &list, first, chooses, context, reason);
    status = run_listed_goals(held, &list, status);
    if (status) salvage_assignments(held, status);
    held->assignment_count = 0;
    return status;
}

ndcl_status store_assignments(backlog *held, const char *reason)
{
    return store_and_compute(held, UINT64_MAX, NULL, NULL, reason);
}

static bool was_reached(const buffer *promise, const void *held)
{
    return promise->maker->reached_in == ((const backlog *)held)->searches;
}

ndcl_status stop_using_released(backlog *held, uint64_t first, const buffer *borrowed)
{
    drop_needless_assignments(held, borrowed);
    held_call *call = NULL;
    for (held_call *each = held->newest; each && each->from.serial >= first; each = each->older)
        call = each;
    bool is_any_reached = false;
    for (held->searches++; call; call = call->newer) {
        if (!depends_on(held, call, is_released, borrowed)) continue;
        call->reached_in = held->searches;
        is_any_reached = true;
    }
    return is_any_reached
               ? store_and_compute(held, first, was_reached, held, "an input is released")
               : NDCL_OK;
}
