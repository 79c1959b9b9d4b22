// The elementwise functions on the host, in wider arithmetic, and values to try them on.
#pragma once

#include "support/arrays/numbers.h"

#include <ndcl_math.h>

// Three inputs of one type, in which each pair of awkward values meets, and then ordinary ones do.
typedef struct {
    ndcl_type type;
    int64_t count;
    void *elements[3];
    ndcl_array arrays[3];
} trial;

trial make_trial(ndcl_stream *stream, ndcl_type type);
void free_trial(trial *inputs);

// `result` should be the function of the trial's first inputs, computed in the type `computing`.
void expect_function(ndcl_stream *stream, ndcl_array result, ndcl_function function,
                     const trial *inputs, ndcl_type computing);
