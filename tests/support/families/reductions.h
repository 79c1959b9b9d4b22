// Each reduction as a plain host function, with data that suits it.
#pragma once

#include "support/arrays/numbers.h"

typedef struct {
    const char *name;
    ndcl_type (*result_type)(ndcl_type source);
    // The result for `count` elements, which are in the order of their indices.
    number (*reduce)(const number *elements, int64_t count, ndcl_type source);
    // An element for groups of `count`, such that the result is the same in any order of
    // evaluation, and shows an element that was lost or taken twice.
    number (*roll_element)(ndcl_type source, int64_t count);
    bool needs_elements; // Reducing nothing is an error.
    bool fears_repeats;  // A broadcast element could overflow a float.
    bool rounds;         // It divides, so the result is only close.
} reference_reduction;

// Null if the tests do not know it.
const reference_reduction *find_reference(ndcl_reduction reduction);
