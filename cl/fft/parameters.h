// What the planner of a Fourier transform tells its kernels.
//
// One launch is a *sweep*: it transforms many lines of `length` points, each within local memory. A
// longer line takes one sweep for each of its factors. Besides its place in memory, each point has
// an *index* in that long line: the THIRD column of its line's offsets, and `index_step` more for
// each point.
#ifndef NDCL_CL_FFT_PARAMETERS_H
#define NDCL_CL_FFT_PARAMETERS_H

#ifndef __OPENCL_C_VERSION__
#include "cl/common/parameters.h"
#endif

// Where a sweep's points come from, or go to.
typedef struct {
    int64_t stride; // Between the points of a line, in elements.
    int64_t index_step;
    int64_t first, end; // Only the indices between these are in memory. A source's others are zero.
    int32_t is_real;
    int32_t is_across;  // Whether neighbouring lines lie closer than neighbouring points.
    int32_t conjugates; // A source does that before it is weighed, and a target after.
    int32_t is_weighed; // Whether each point is multiplied by the weight at its index.
} fft_end;

typedef struct {
    fft_end source, target;
    // Unless it is zero, the source is the first half of a real line's spectrum of this length.
    int64_t mirrored_length;
    int64_t index_stride; // Then the source's elements between neighbouring indices.
    // Unless it is zero, point k of a line is then turned by k * THIRD / period of a circle.
    int64_t period;
    uint64_t scale;   // The bits of a real number.
    uint64_t radices; // Of the passes, from the lowest bits on.
    int32_t length;
    int32_t pitch;      // Between lines in local memory, or a CPU's bundles.
    divisor tile_lines; // That a group, or a CPU's job, takes.
    divisor ways;       // GPU: work-items that share a line.
    int64_t share;      // CPU: jobs for each work-item.
    int64_t streaming;  // CPU: whether stores should bypass the cache.
    int64_t offset[COLUMNS];
    walk lines;
    walk_axis axes[MAX_AXES];
} fft_parameters;

// For Bluestein's method, which makes a transform of `length` a convolution of `padded` points.
typedef struct {
    int64_t length, padded;
    int64_t share; // Points for each work-item.
} chirp_parameters;

enum {
    RADIX_BITS = 6,
    FFT_LANES = 8,     // CPU: lines that are transformed at once, one in each lane of a vector.
    MOST_BUNDLES = 8,  // CPU: such sets of lines in a job.
    LEAST_GAPPED = 8,  // GPU: an even radix from this on leaves gaps between its blocks,
    GAPPED_BELOW = 16, // if their runs are shorter than this.
};

#endif
