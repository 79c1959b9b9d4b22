// Arithmetic on lengths and strides.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

static inline bool add_overflows(int64_t a, int64_t b, int64_t *sum)
{
    return __builtin_add_overflow(a, b, sum);
}

static inline bool multiply_overflows(int64_t a, int64_t b, int64_t *product)
{
    return __builtin_mul_overflow(a, b, product);
}

static inline int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t clamp(int64_t value, int64_t low, int64_t high)
{
    return larger(low, smaller(value, high));
}

static inline int64_t magnitude(int64_t value)
{
    return value < 0 ? -value : value;
}

static inline int64_t divide_up(int64_t value, int64_t by)
{
    return (value + by - 1) / by;
}

static inline int64_t round_up(int64_t value, int64_t multiple)
{
    return divide_up(value, multiple) * multiple;
}

// The largest power of two that is at most `value`, which must be positive.
static inline int64_t power_of_two_below(int64_t value)
{
    return INT64_C(1) << (63 - __builtin_clzll((uint64_t)value));
}

// The smallest power of two that is at least `value`.
static inline int64_t power_of_two_above(int64_t value)
{
    return value <= 1 ? 1 : 2 * power_of_two_below(value - 1);
}

// How many steps of `stride` make a multiple of `unit`, a power of two.
static inline int64_t steps_to_align(int64_t stride, int64_t unit)
{
    const int64_t bits = stride | unit;
    return unit / (bits & -bits);
}
