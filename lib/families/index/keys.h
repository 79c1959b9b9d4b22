// Merging a selection's arrays of indices into one of keys, which plan.h defines.
#pragma once

#include "families/index/plan.h"
#include "families/index/selection.h"

typedef struct {
    key_space space;
    int64_t count;
    operand array; // In the frame's shape. In memory there is one for each position, row-major.
} key_list;

// The lookup by a selection's array of indices number `which`, less its target and frame. It
// needs the buffer `*report`, which may be null.
ndcl_status describe_lookup(op_call *call, const selection *chosen, int which,
                            lookup_problem *problem, const buffer **report);

int64_t count_positions(const selection *chosen);

// A stray sets the ledger's veto. If that is null, its key is past any span.
ndcl_status make_keys(op_call *call, const selection *chosen, const buffer *ledger, key_list *keys);
