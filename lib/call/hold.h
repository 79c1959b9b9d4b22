// Letting a scope hold a call's work back, so that it can fuse it with later calls.
//
// Such a call checks its arguments as usual. But its new and temporary arrays are promises, and in
// place of each kernel that it would launch, it calls hold_back. It must add no step of its own.
#pragma once

#include "call/call.h"
#include "cl/reduce/parameters.h"
#include "view/axes.h"

typedef struct {
    axis_set axes;
    bool keeps_axes, finds_last;
    operator_arguments arguments;
} held_reduction;

typedef struct held_work {
    signature program; // Of a copy, a map or a reduction.
    // One for each of the program's parameters. Without a declaration, those are a target and a
    // source. They may overlap in any way.
    const operand *arguments;
    const ndcl_shape *shape;         // That the inputs are broadcast to. Null if it is the first's.
    const held_reduction *reduction; // Null for elementwise work.
    const char *function;
} held_work;

// Comes before the call takes any array. It does nothing outside a scope that fuses.
static inline void may_hold_back(op_call *call, const char *function)
{
    if (call->scope && call->scope->fuses) call->held_as = function;
}

// As RUN_CALL, for such a call.
#define RUN_OR_HOLD(call, stream, work)                                                            \
    RUN_CALL(call, stream, (may_hold_back(call, __func__), work))

static inline ndcl_status hold_back(op_call *call, held_work work)
{
    TRY(check_precision(call->stream, work.program));
    work.function = call->held_as;
    return scopes.hold(call->scope, &work);
}
