// A comparison as the set of outcomes that pass it, so that one program serves all six.
#pragma once

#include "cl/common/parameters.h"

#include <ndcl.h>

enum { ANY_OUTCOME = IF_LESS | IF_EQUAL | IF_GREATER | IF_UNORDERED };

static inline int accepted_outcomes(ndcl_comparison comparison)
{
    static const int accepted[] = {
        [NDCL_GT] = IF_GREATER, [NDCL_GE] = IF_GREATER | IF_EQUAL,
        [NDCL_LT] = IF_LESS,    [NDCL_LE] = IF_LESS | IF_EQUAL,
        [NDCL_EQ] = IF_EQUAL,   [NDCL_NE] = ANY_OUTCOME & ~IF_EQUAL,
    };
    return accepted[comparison];
}

// The test for when every element has that one outcome.
static inline int as_if(int outcomes, int outcome)
{
    return outcomes & outcome ? ANY_OUTCOME : 0;
}
