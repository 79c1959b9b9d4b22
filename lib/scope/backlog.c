#include "scope/backlog.h"

#include "base/integers.h"
#include "runtime/memory/foreign.h"

#include <stdlib.h>

enum { USUAL_BYTES = sizeof(held_call) + 4 * sizeof(held_argument), MAX_SPARE_CALLS = 128 };

held_call *allocate_call(backlog *held, int count, size_t extra_bytes)
{
    const size_t bytes = sizeof(held_call) + (size_t)count * sizeof(held_argument) + extra_bytes;
    held_call *call = held->spare;
    if (call && bytes <= USUAL_BYTES) {
        held->spare = call->older;
        held->spare_count--;
    } else if (!(call = malloc(bytes > USUAL_BYTES ? bytes : USUAL_BYTES))) {
        return NULL;
    }
    call->has_usual_size = bytes <= USUAL_BYTES;
    call->count = count;
    return call;
}

static void free_call(backlog *held, held_call *call)
{
    if (!call->has_usual_size || held->spare_count == MAX_SPARE_CALLS) {
        free(call);
        return;
    }
    call->older = held->spare;
    held->spare = call;
    held->spare_count++;
}

void free_spare_calls(backlog *held)
{
    for (held_call *call; (call = held->spare); free(call))
        held->spare = call->older;
}

void append_call(backlog *held, held_call *call)
{
    call->older = held->newest;
    call->newer = NULL;
    if (held->newest) held->newest->newer = call;
    held->newest = call;

    call->depth = 1;
    for (held_argument *each = call->arguments; each < call->arguments + call->count; each++) {
        buffer *read = each->input.memory;
        each->counted = read ? held_uses_of(read) : NULL;
        if (!read) continue;
        retain_buffer(read);
        each->counted->reads++;
        if (read->maker) call->depth = (int)larger(call->depth, read->maker->depth + 1);
    }
}

void owe(held_call *call, int n, buffer *promise)
{
    retain_buffer(promise);
    atomic_store_explicit(&promise->held.writes, 1, memory_order_release);
    promise->maker = call;
    call->arguments[n].result = promise;
}

int output_of(const buffer *promise)
{
    int n = 0;
    while (promise->maker->arguments[n].result != promise)
        n++;
    return n;
}

operand whole_promise(buffer *promise)
{
    const held_call *maker = promise->maker;
    ndcl_shape shape = {0};
    for (int axis = 0; axis < maker->shape.rank; axis++) {
        if (!maker->reduces || !has_axis(maker->reduction.axes, axis))
            shape.length[shape.rank++] = maker->shape.length[axis];
        else if (maker->reduction.keeps_axes)
            shape.length[shape.rank++] = 1;
    }
    const int type = maker->arguments[output_of(promise)].result_type;
    return (operand){row_major(NDCL_KIND_DEVICE, type, shape), promise};
}

static void stop_owing(held_argument *output)
{
    output->result->maker = NULL;
    atomic_store_explicit(&output->result->held.writes, 0, memory_order_release);
    release_buffer(output->result);
    output->result = NULL;
}

// Returns whether it went. A call's depth is bounded, and so this recursion is.
// NOLINTNEXTLINE(misc-no-recursion)
static bool drop_if_idle(backlog *held, held_call *call)
{
    bool owes = false;
    for (held_argument *each = call->arguments; each < call->arguments + call->count; each++) {
        if (each->result && each->result->references == 1) stop_owing(each);
        owes |= each->result != NULL;
    }
    if (owes) return false;

    *(call->newer ? &call->newer->older : &held->newest) = call->older;
    if (call->older) call->older->newer = call->newer;
    for (held_argument *each = call->arguments; each < call->arguments + call->count; each++) {
        if (!each->counted) continue;
        each->counted->reads--;
        let_go_of(held, each->input.memory);
    }
    free_call(held, call);
    return true;
}

// NOLINTNEXTLINE(misc-no-recursion)
void let_go_of(backlog *held, buffer *memory)
{
    held_call *maker = memory->maker;
    release_buffer(memory);
    if (maker) drop_if_idle(held, maker);
}

void discharge(backlog *held, buffer *promise)
{
    held_call *maker = promise->maker;
    stop_owing(&maker->arguments[output_of(promise)]);
    drop_if_idle(held, maker);
}

void end_assignment(backlog *held, assignment *ended)
{
    ended->counted->writes--;
    release_buffer(ended->target.memory);
    let_go_of(held, ended->value.memory);
    ended->value.memory = NULL;
}

void sweep_calls(backlog *held, uint64_t first)
{
    // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): dropping a call rewrites the link to it.
    for (held_call **link = &held->newest; *link && (*link)->from.serial >= first;) {
        if (!drop_if_idle(held, *link)) link = &(*link)->older;
    }
}

void abandon_calls(backlog *held, const scope_state *root, uint64_t first)
{
    for (held_call *call = held->newest; call && call->from.serial >= first; call = call->older) {
        for (int n = 0; call->from.root == root && n < call->count; n++) {
            if (call->arguments[n].result) stop_owing(&call->arguments[n]);
        }
    }
    sweep_calls(held, first);
}

held_call *find_oldest_reader(const backlog *held, const held_uses *counted)
{
    held_call *oldest = NULL;
    // The count includes other streams' readers, so it may never be reached.
    const int readers = counted->reads;
    int found = 0;
    for (held_call *call = held->newest; call && found < readers; call = call->older) {
        for (int n = 0; n < call->count; n++) {
            if (call->arguments[n].counted != counted) continue;
            oldest = call;
            found++;
        }
    }
    return oldest;
}

bool may_share_memory(const buffer *a, const buffer *b)
{
    int64_t distance;
    return a == b ||
           (find_distance(a, b, &distance) && distance < a->bytes && -distance < b->bytes);
}
