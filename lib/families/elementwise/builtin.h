// What the operations that run a built-in map share.
#pragma once

#include "call/call.h"
#include "families/elementwise/maps.h"

typedef struct {
    int map;
    int computing;         // The type that T stands for.
    int result;            // That of the values written, which are then converted to the target's.
    const operand *inputs; // The arguments after the first, of the types that the map declares,
    uint32_t promoted;     // but for the parameters that have a bit here.
} builtin_job;

ndcl_status run_builtin(op_call *call, const builtin_job *job, const operand *target);

// Sets every element to a scalar of the target's type.
ndcl_status fill_operand(op_call *call, const operand *target, ndcl_array value);

static inline operand scalar_operand(int type, const void *value)
{
    return (operand){ndcl_scalar((ndcl_type)type, value), NULL};
}

static inline operand zero_operand(int type)
{
    return scalar_operand(type, (uint64_t[2]){0});
}

// Broadcasts `*shape`, which is that of the arrays before this one, with the view's.
ndcl_status meet_shape(ndcl_shape *shape, const char *name, const ndcl_array *view);
