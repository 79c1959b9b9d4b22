// Lines to select from, and their order on the host.
#pragma once

#include "support/arrays/guarded.h"
#include "support/arrays/numbers.h"

// Any shape, or one with a line whose length is near a limit of some kernel.
ndcl_shape roll_ranked_shape(void);

// A view of distinct, tied, crowded or ordered elements, perhaps with NaN, zeros and infinities.
specimen roll_ranked(ndcl_stream *stream, ndcl_type type, ndcl_shape shape);

bool has_nan(number value);

// NumPy's order, with NaN last: negative, zero or positive.
int compare_numbers(number a, number b);
