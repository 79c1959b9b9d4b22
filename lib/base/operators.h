// The table of reductions, from which checks, result types and signatures are derived.
#ifndef NDCL_BASE_OPERATORS_H
#define NDCL_BASE_OPERATORS_H

#include <ndcl.h>

enum { FIRST_REDUCTION = NDCL_SUM, LAST_REDUCTION = NDCL_MAX };

// How a result's type follows from the input's.
typedef enum {
    GIVES_SAME,
    GIVES_WIDENED, // bool and integers become 64 bits wide.
} result_rule;

typedef struct {
    const char *name;
    const char *macro; // Selects it in cl/operators.cl.
    result_rule result;
    bool needs_elements; // It has no answer for empty input.
} operator_info;

bool is_reduction(int reduction);

// `reduction` must be valid, here and below.
const operator_info *describe_reduction(int reduction);

ndcl_type result_type(int reduction, int input);

// The type in which the elements are combined.
ndcl_type working_type(int reduction, int input);

// Bytes of the running state, as cl/operators.cl defines it.
int state_bytes(int reduction, int input);

#endif
