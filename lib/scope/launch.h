// Launching a trace whose leaves all have memory.
#pragma once

#include "scope/trace.h"

typedef struct {
    const operand *targets[MAX_OUTPUTS]; // Where each output goes. Null keeps its promise.
    const origin *from;                  // The call that a failure names.
    // Set, with nothing launched, if the trace's calls must run apart:
    const char *refusal;
    bool only_last; // whether the others may still be fused with each other.
} trace_launch;

ndcl_status launch_trace(const backlog *held, trace_launch *launch);
