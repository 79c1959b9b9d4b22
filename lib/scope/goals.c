#include "scope/goals.h"

#include "scope/launch.h"

#include <stdlib.h>

// How far down a list to look for goals to join.
enum { JOINING_WINDOW = 16 };

typedef struct {
    int count;
    goal at[MAX_OUTPUTS];
} goal_group;

typedef enum { FUSE_ALL, FUSE_ALL_BUT_LAST, FUSE_NONE } fusion;

// These call each other, but each call goes further back along a chain, whose depth is bounded.
// NOLINTBEGIN(misc-no-recursion)
static ndcl_status run_goals(backlog *held, const goal *goals, size_t count, fusion mode);

static bool is_done(const goal *aim)
{
    return aim->to ? !aim->to->value.memory : !aim->value || !aim->value->maker;
}

static const origin *origin_of(const goal *aim)
{
    return aim->to ? &aim->to->from : &aim->value->maker->from;
}

static void log_cut(const backlog *held, const origin *from, const char *reason)
{
    LOG_DEBUG(log_of(held->stream->device->programs), "scope: a chain ends at call %d, %s: %s",
              from->number, from->function, reason);
}

static ndcl_status add_goal(goal_list *list, buffer *value, assignment *to)
{
    const origin *from = origin_of(&(goal){value, to, 0});
    if (list->count == list->capacity) {
        goal *grown = realloc(list->at, (2 * list->capacity + 8) * sizeof *grown);
        if (!grown) return blame_call(from, OUT_OF_HOST_MEMORY());
        list->at = grown;
        list->capacity = 2 * list->capacity + 8;
    }
    list->at[list->count++] = (goal){value, to, from->serial};
    if (!to) retain_buffer(value);
    return NDCL_OK;
}

ndcl_status list_goal(backlog *held, goal_list *list, buffer *value, assignment *to,
                      const char *reason)
{
    log_cut(held, origin_of(&(goal){value, to, 0}), reason);
    return add_goal(list, value, to);
}

static int compare_goals(const void *a, const void *b)
{
    const uint64_t first = ((const goal *)a)->serial, second = ((const goal *)b)->serial;
    return (first > second) - (first < second);
}

static ndcl_status finish_list(backlog *held, goal_list *list, ndcl_status status, fusion mode)
{
    if (list->count > 1) qsort(list->at, list->count, sizeof *list->at, compare_goals);
    if (!status) status = run_goals(held, list->at, list->count, mode);
    for (size_t i = 0; i < list->count; i++) {
        if (!list->at[i].to) let_go_of(held, list->at[i].value);
    }
    free(list->at);
    return status;
}

static const goal *find_in_group(const goal_group *group, const buffer *value)
{
    for (int n = 0; group && n < group->count; n++) {
        if (group->at[n].value == value) return &group->at[n];
    }
    return NULL;
}

// Whether the promise is to have memory of its own, once the group has run.
static bool will_be_kept(const buffer *promise, const goal_group *group)
{
    const goal *member = find_in_group(group, promise);
    return member ? !member->to : is_wanted(promise);
}

static bool is_changing(const buffer *read, const buffer *changing)
{
    return changing ? may_share_memory(read, changing) : read->is_exposed;
}

// Whether the call depends on an input that passes the test. Earlier calls have been searched.
static bool reads_from(const backlog *held, const held_call *call, input_test *test,
                       const buffer *subject, const goal_group *group)
{
    for (int n = 0; n < call->count; n++) {
        const buffer *read = call->arguments[n].input.memory;
        if (!read) continue;
        if (test(read, subject)) return true;
        if (read->maker && read->maker->reached_in == held->searches && !will_be_kept(read, group))
            return true;
    }
    return false;
}

// `group` is about to change the memory, and may be null.
static ndcl_status compute_endangered(backlog *held, buffer *changing, const goal_group *group,
                                      const char *reason)
{
    held_call *call = find_oldest_reader(held, changing ? held_uses_of(changing)
                                                        : &held->stream->device->pool.held_exposed);
    if (!call) return NDCL_OK;
    const uint64_t first = call->from.serial;
    goal_list list = {0};
    ndcl_status status = NDCL_OK;
    for (held->searches++; call && !status; call = call->newer) {
        if (!reads_from(held, call, is_changing, changing, group)) continue;
        call->reached_in = held->searches;
        for (int n = 0; n < call->count && !status; n++) {
            buffer *result = call->arguments[n].result;
            if (!result || find_in_group(group, result) || !is_wanted(result)) continue;
            status = list_goal(held, &list, result, NULL, reason);
        }
    }
    TRY(finish_list(held, &list, status, FUSE_ALL));
    sweep_calls(held, first);
    return NDCL_OK;
}

static bool trace_group(backlog *held, const goal *goals, int count, fusion mode)
{
    held->trace->output_count = count;
    for (int n = 0; n < count; n++)
        held->trace->outputs[n] = goals[n].to ? goals[n].to->value : whole_promise(goals[n].value);
    return follow_outputs(held->trace, mode == FUSE_ALL ? MAX_STATEMENTS : 1);
}

// Computes the leaves of the trace that are promises. `*were_any` if it has to be traced again.
static ndcl_status compute_leaves(backlog *held, fusion mode, bool *were_any)
{
    const trace *found = held->trace;
    goal_list list = {0};
    ndcl_status status = NDCL_OK;
    for (const term *each = found->terms; each < found->terms + found->term_count; each++) {
        if (each->step >= 0 || !each->maker || status) continue;
        if (mode == FUSE_ALL)
            log_cut(held, &each->maker->from,
                    each->obstacle ? each->obstacle : "one kernel has no room for more");
        status = add_goal(&list, each->source->memory, NULL);
    }
    *were_any = list.count > 0;
    return finish_list(held, &list, status, mode == FUSE_NONE ? FUSE_NONE : FUSE_ALL);
}

static void drop_done(goal_group *group)
{
    int kept = 0;
    for (int n = 0; n < group->count; n++) {
        if (!is_done(&group->at[n])) group->at[kept++] = group->at[n];
    }
    group->count = kept;
}

// Leaves the trace of what is left of the group, with memory behind each leaf, if it `*fits`.
static ndcl_status prepare_group(backlog *held, goal_group *group, fusion mode, bool *fits)
{
    for (bool again = true; again;) {
        drop_done(group);
        *fits = group->count && trace_group(held, group->at, group->count, mode);
        if (!*fits) break;
        TRY(compute_leaves(held, mode, &again));
    }
    return NDCL_OK;
}

// Nothing else is launched while this frame, with its large callees, is on the stack.
__attribute__((noinline)) static ndcl_status launch_group(backlog *held, const goal_group *group,
                                                          fusion *instead)
{
    trace_launch launch = {.from = origin_of(&group->at[group->count - 1])};
    for (int n = 0; n < group->count; n++)
        launch.targets[n] = group->at[n].to ? &group->at[n].to->target : NULL;
    const ndcl_status status = launch_trace(held, &launch);
    if (status) {
        held->at_fault = launch.from->root;
        return status;
    }
    if (launch.refusal) {
        log_cut(held, launch.from, launch.refusal);
        *instead = launch.only_last ? FUSE_ALL_BUT_LAST : FUSE_NONE;
        return NDCL_OK;
    }
    for (int n = 0; n < group->count; n++) {
        if (group->at[n].to)
            end_assignment(held, group->at[n].to);
        else
            discharge(held, group->at[n].value);
    }
    return NDCL_OK;
}

static ndcl_status run_group(backlog *held, goal_group *group, fusion mode)
{
    for (int n = 0; n < group->count; n++) {
        if (group->at[n].to)
            TRY(compute_endangered(held, group->at[n].to->target.memory, group,
                                   "it is still in use, and an input is about to change"));
    }
    bool fits;
    fusion instead = mode;
    TRY(prepare_group(held, group, mode, &fits));
    if (fits) TRY(launch_group(held, group, &instead));
    for (int n = 0; n < group->count; n++) {
        goal_group alone = {1, {group->at[n]}};
        if (!is_done(alone.at)) TRY(run_group(held, &alone, instead));
    }
    return NDCL_OK;
}

// The terms that running these together would handle, or -1 if they cannot be one uncut chain.
static int measure_group(backlog *held, const goal *goals, int count)
{
    return trace_group(held, goals, count, FUSE_ALL) && !held->trace->is_cut
               ? count_full_terms(held->trace)
               : -1;
}

static bool may_join(const goal_group *group, const goal *other)
{
    if (!other->value || is_done(other) || find_in_group(group, other->value)) return false;
    const held_call *a = group->at[0].value->maker, *b = other->value->maker;
    return a && b && !a->reduces && !b->reduces && a->from.root == b->from.root &&
           same_shape(&a->shape, &b->shape);
}

// Equal shapes alone may be an accident of the lengths, so goals join only if they share work.
static void join_goals(backlog *held, goal_group *group, const goal *others, size_t count)
{
    for (size_t i = 0; i < count && i < JOINING_WINDOW && group->count < MAX_OUTPUTS; i++) {
        if (!may_join(group, &others[i])) continue;
        group->at[group->count] = others[i];
        const int together = measure_group(held, group->at, group->count + 1);
        if (together >= 0 && together < measure_group(held, group->at, group->count) +
                                            measure_group(held, &others[i], 1))
            group->count++;
    }
}

static ndcl_status run_goals(backlog *held, const goal *goals, size_t count, fusion mode)
{
    for (size_t i = 0; i < count; i++) {
        goal_group group = {1, {goals[i]}};
        if (mode == FUSE_ALL && i + 1 < count) {
            // A long chain is cut first, so that others can join its last part.
            TRY(prepare_group(held, &group, mode, &(bool){0}));
            if (group.count) join_goals(held, &group, goals + i + 1, count - i - 1);
        }
        drop_done(&group);
        TRY(run_group(held, &group, mode));
    }
    return NDCL_OK;
}
// NOLINTEND(misc-no-recursion)

ndcl_status compute(backlog *held, buffer *promise, const char *reason)
{
    log_cut(held, &promise->maker->from, reason);
    return run_goals(held, &(goal){promise, NULL, 0}, 1, FUSE_ALL);
}

ndcl_status compute_readers(backlog *held, buffer *changing, const char *reason)
{
    return compute_endangered(held, changing, NULL, reason);
}

ndcl_status run_listed_goals(backlog *held, goal_list *list, ndcl_status status)
{
    return finish_list(held, list, status, FUSE_ALL);
}

ndcl_status store_alone(backlog *held, assignment *entry)
{
    const goal alone = {entry->value.memory, entry, entry->from.serial};
    return is_done(&alone) ? NDCL_OK : run_goals(held, &alone, 1, FUSE_ALL);
}

bool depends_on(const backlog *held, const held_call *call, input_test *test, const buffer *subject)
{
    return reads_from(held, call, test, subject, NULL);
}
