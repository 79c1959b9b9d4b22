// The arithmetic of a transform's length: its radices, and a longer length that has some.
#pragma once

#include "base/traits.h"
#include "cl/fft/parameters.h"

// A prime factor up to this is summed directly. A length with a larger one needs Bluestein's
// method.
enum { LARGEST_RADIX = 61 };

// Whether no prime factor is larger than that.
bool is_smooth(int64_t length);

// A length from `least` on whose transform is fast. It is at most a quarter longer.
int64_t find_fast_length(int64_t least);

// The length itself if it is smooth, else that of the convolution in Bluestein's method.
int64_t swept_length(int64_t length);

// The passes of a sweep of a smooth length, as in fft_parameters.
uint64_t choose_radices(int length, kernel_shape shape);

static inline int first_radix(uint64_t radices)
{
    return (int)(radices % (1 << RADIX_BITS));
}

int count_passes(uint64_t radices);
