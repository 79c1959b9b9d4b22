// Running held calls. A goal is a promise to keep, or an assignment to store. Goals of one shape
// that share work are outputs of one kernel.
//
// The caller holds the backlog's lock. `reason` is for the log.
#pragma once

#include "scope/backlog.h"

ndcl_status compute(backlog *held, buffer *promise, const char *reason);

// Computes each promise that is wanted, and depends on memory that is about to change. Null stands
// for all the memory that is exposed.
ndcl_status compute_readers(backlog *held, buffer *changing, const char *reason);

typedef struct {
    buffer *value; // It holds a reference to a promise that is not for an assignment.
    assignment *to;
    uint64_t serial;
} goal;

typedef struct {
    size_t count, capacity;
    goal *at;
} goal_list;

// Adds the assignment `to`, or if that is null the promise `value`.
ndcl_status list_goal(backlog *held, goal_list *list, buffer *value, assignment *to,
                      const char *reason);

// Runs them in the order of their calls, unless making the list has failed, and frees it.
ndcl_status run_listed_goals(backlog *held, goal_list *list, ndcl_status status);

// Does nothing if it is stored already.
ndcl_status store_alone(backlog *held, assignment *entry);

// Whether the call reads an input that passes the test, itself or through an earlier call that the
// current search has reached.
typedef bool input_test(const buffer *read, const buffer *subject);
bool depends_on(const backlog *held, const held_call *call, input_test *test,
                const buffer *subject);
