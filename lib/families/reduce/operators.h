// The table of reductions, from which checks, result types and signatures are derived.
#pragma once

#include <ndcl.h>

enum { FIRST_REDUCTION = NDCL_SUM, LAST_REDUCTION = NDCL_NANARGMAX };

// The operators are the public reductions, and those that serve ndcl_find with a scalar and with an
// array. One program for both would be slow with a scalar.
enum {
    OPERATOR_FIND = LAST_REDUCTION + 1,
    OPERATOR_FIND_BY_ARRAY,
    LAST_OPERATOR = OPERATOR_FIND_BY_ARRAY,
    OPERATOR_DECLARED,     // A user's, which is in no list of built-in programs.
    OPERATOR_WEIGHTED_MEAN // Its programs are those of the family `average`.
};

// How a result's type follows from the input's.
typedef enum {
    GIVES_SAME,
    GIVES_WIDENED, // bool and integers become 64 bits wide.
    GIVES_INEXACT, // bool and integers become f64.
    GIVES_REAL,    // The same, and complex types become real.
    GIVES_BOOL,
    GIVES_I64,
} result_rule;

typedef struct {
    const char *name;
    const char *macro; // Selects it in cl/reduce/operators.cl.
    result_rule result;
    int without_nan;     // The operator that does the same for types with no NaN, if another does.
    bool needs_elements; // It has no answer for empty input.
    bool needs_indices;
} operator_info;

bool is_reduction(int reduction);

enum { LAST_SCAN = NDCL_MAX };

static inline bool has_scan(int reduction)
{
    return reduction >= FIRST_REDUCTION && reduction <= LAST_SCAN;
}

// `operation` must be a valid operator, here and below.
const operator_info *describe_reduction(int operation);

// The operator whose program serves this one.
int served_by(int operation, int input);

int result_type(int operation, int input);

// Whether the result holds values of the elements' kind, and not a count, an index or a truth.
bool gives_values(int operation);

// The type in which the elements are combined or compared.
int working_type(int operation, int input);

// Whether the order of combining can change the result.
bool accumulates_rounding(int operation, int input);

// At least the bytes of the running state, as cl/reduce/operators.cl defines it.
int state_bytes(int operation, int input);
