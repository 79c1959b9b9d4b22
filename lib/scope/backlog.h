// The calls that a stream's scopes hold back.
//
// A held call never changes an array. Each of its results is a new promise, which its readers keep
// alive, and which is computed only if something needs it. What a call writes to an array that
// already has memory waits as an assignment: a promise, and the view that it is to be stored in.
// So an input that has memory always means that memory as it is now, before any assignment.
#pragma once

#include "call/hold.h"
#include "families/fused/chain.h"

// Which call something came from.
typedef struct {
    uint64_t serial; // Rises through the backlog's life.
    scope_state *root;
    const char *function;
    int number; // Among the root's calls, from 1.
} origin;

// Passes `status` on. After a failure, puts the call's number before its message.
static inline ndcl_status blame_number(const origin *from, ndcl_status status)
{
    if (status) set_message("call %d of the scope, %s", from->number, ndcl_last_error());
    return status;
}

// The same, with the function's name too.
static inline ndcl_status blame_call(const origin *from, ndcl_status status)
{
    return blame_number(from, blame(from->function, status));
}

typedef struct {
    operand input; // Unless the parameter is declared `out`. It may be a scalar or a host array.
    held_uses *counted; // Where its read is counted, or null if it has no buffer.
    buffer *result;     // Null unless the call still owes this output.
    int result_type;
} held_argument;

typedef struct held_call {
    struct held_call *older, *newer;
    origin from;
    signature program;
    ndcl_shape shape; // That the inputs are broadcast to.
    bool reduces;
    held_reduction reduction;
    int depth;           // Of the held calls that lead to it.
    uint64_t reached_in; // The latest search that found it to depend on some memory.
    bool has_usual_size;
    int count;
    held_argument arguments[]; // One for each parameter, but for indices.
} held_call;

typedef struct {
    operand target, value; // `value.memory` is null once it is stored.
    held_uses *counted;
    origin from;
} assignment;

enum { MAX_ASSIGNMENTS = 2 * MAX_PARAMETERS };

typedef struct backlog {
    stream_state *stream;
    struct backlog *next; // Among the device's.

    pthread_mutex_t lock;    // Guards the rest, the scopes' own members, and the promises' makers.
    struct open_scope *open; // From the newest to the oldest.
    held_call *newest;
    held_call *spare; // Dropped calls of the usual size, linked by `older`. malloc is slow for it.
    int spare_count;
    uint64_t serial, searches;
    // The host has seen the stream's work end since it made the calls before this one.
    uint64_t overdue_before;
    uint64_t waited_before; // The same, where it was by a wait and not by a download.
    scope_state *at_fault;  // The root whose launch has just failed.
    int assignment_count;
    assignment assignments[MAX_ASSIGNMENTS];
    struct trace *trace; // Too large for a stack, and never needed twice at once.
} backlog;

// Room for a call with that many arguments, and `extra_bytes` after them. Null if there is none.
held_call *allocate_call(backlog *held, int count, size_t extra_bytes);
void free_spare_calls(backlog *held);

// Puts a call at the end, with a reference to each of its inputs. It owes nothing yet.
void append_call(backlog *held, held_call *call);

// Makes the call the maker of a promise, as its output `n`.
void owe(held_call *call, int n, buffer *promise);

// The output of its maker that a promise is.
int output_of(const buffer *promise);

// A view of all of a promise, as its maker lays it out.
operand whole_promise(buffer *promise);

// Whether anything but held calls refers to the promise.
static inline bool is_wanted(const buffer *promise)
{
    return promise->references > 1 + promise->held.reads;
}

// Its maker owes it no longer, and goes if it owes nothing else, as do the calls that only fed it.
void discharge(backlog *held, buffer *promise);

// Gives up a reference, and with it any calls that nothing else needs.
void let_go_of(backlog *held, buffer *memory);

void end_assignment(backlog *held, assignment *ended);

// Drops the calls, from that serial on, whose results nothing refers to.
void sweep_calls(backlog *held, uint64_t first);

// Drops all that a root has left, so that its promises are never kept.
void abandon_calls(backlog *held, const scope_state *root, uint64_t first);

// The oldest call that reads memory which is counted there, or null.
held_call *find_oldest_reader(const backlog *held, const held_uses *counted);

bool may_share_memory(const buffer *a, const buffer *b);
