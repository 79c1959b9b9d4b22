// A chain: a few programs that one kernel runs in turn on each element. Each is a copy or a map,
// but the last may be a reduction or a search. A chain says nothing of lengths, strides or values.
#pragma once

#include "declared/parsing/definition.h"

enum { MAX_STATEMENTS = 48 };

// What a statement wrote to one of its parameters. Statements count from 1, and 0 stands for the
// fused kernel's own parameters.
typedef struct {
    uint8_t statement, parameter;
} chain_value;

typedef struct {
    signature program;
    chain_value inputs[MAX_PARAMETERS]; // For each of its parameters that is not declared `out`.
} statement;

// One of the fused kernel's. The members are as in a declaration.
typedef struct {
    uint8_t role, type, whole_axes;
    bool is_mapped, whole_axes_trail;
    int8_t index_axis;
    chain_value source; // Of an output.
} chain_parameter;

// The outputs come first, then a u32 that is always zero, and the indices last. Unused members are
// zero and there is no padding, so chains hash as bytes.
typedef struct chain {
    int32_t parameter_count, statement_count;
    chain_parameter parameters[MAX_PARAMETERS];
    statement statements[MAX_STATEMENTS];
} chain;

static inline const statement *statement_at(const chain *all, int number)
{
    return &all->statements[number - 1];
}

static inline signature last_program(const chain *all)
{
    return statement_at(all, all->statement_count)->program;
}

// These take the program of a statement. One with no declaration has a target and a source.
static inline int count_parameters(const signature *id)
{
    return id->kernel ? id->kernel->declared.count : 2;
}

static inline const parameter *parameter_at(const signature *id, int n)
{
    static const parameter plain[] = {{.role = ROLE_OUT, .is_mapped = true},
                                      {.role = ROLE_IN, .is_mapped = true}};
    return id->kernel ? &id->kernel->declared.parameters[n] : &plain[n];
}

int type_at(const signature *id, int n);
bool is_reducing(const signature *id);

// Whether it is a copy that changes no bit. A chain needs no statement for that.
bool only_moves(const signature *id);

// Whether a user's text may define names that would clash with another's. A chain can have one
// such program.
bool defines_names(const signature *id);

// Whether such a program may have several statements. Each has a copy of its body, whose directives
// the next copy would see.
bool may_repeat(const signature *id);

// The type that a fused kernel declares for an array, so as to see its elements as they are stored.
int stored_twin(int type);
