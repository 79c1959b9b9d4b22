// What the planner of a direct convolution tells its kernel. The *signal* is the SOURCE column, and
// the *filter*, whose elements are its *taps*, is the THIRD.
#ifndef NDCL_CL_CONVOLVE_PARAMETERS_H
#define NDCL_CL_CONVOLVE_PARAMETERS_H

#ifndef __OPENCL_C_VERSION__
#include "cl/common/parameters.h"
#endif

enum { FILTER = THIRD };

// Along this axis, tap t of output o meets the signal at o + start - t. An axis that is not
// convolved has one tap.
typedef struct {
    divisor jobs; // Along the first axis, a job has several outputs. Along the others it has one.
    int64_t taps, tap_stride;
    int64_t signal_length, start;
    int64_t stride[COLUMNS]; // Between outputs.
} sliding_axis;

enum { MOST_CONVOLVED = 3, SLIDING_AXES = MOST_CONVOLVED + 1 };

typedef struct {
    int64_t offset[COLUMNS];
    int64_t jobs;
    int64_t row_length;    // Outputs along the first axis.
    int64_t share;         // CPU: jobs for each work-item.
    int32_t conjugates[2]; // The signal, and the filter.
    sliding_axis sliding[SLIDING_AXES];
    walk batch;
    walk_axis axes[MAX_AXES - 1];
} convolve_parameters;

#endif
