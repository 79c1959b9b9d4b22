// Making f16 on the host, for inputs and for the results that are expected.
#pragma once

#include <math.h>
#include <stdint.h>

// The bits of the nearest f16. The value is zero, or its size is from 2^-14 to below 65520.
static inline uint16_t half_of(double value)
{
    if (value == 0) return 0;
    int exponent;
    const double digits = nearbyint(ldexp(frexp(fabs(value), &exponent), 11));
    return (uint16_t)((value < 0 ? 0x8000 : 0) + (exponent + 13) * 0x400 + (int)digits);
}
