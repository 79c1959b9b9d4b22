// Constants of different enums that are easily taken for each other, as NDCL_MAX and NDCL_MAXIMUM.
#pragma once

#include <ndcl.h>

typedef enum { A_FUNCTION, A_REDUCTION, A_COMPARISON, CONSTANT_KINDS } constant_kind;

// Says that the value is not of that kind, and which constant may have been meant.
void explain_constant(constant_kind wanted, int value);

static inline ndcl_status refuse_constant(constant_kind wanted, int value)
{
    explain_constant(wanted, value);
    return NDCL_ERROR_ARGUMENT;
}
