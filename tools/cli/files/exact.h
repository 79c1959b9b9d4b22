// Numbers that hold any element of a real type exactly, even an integer of 64 bits.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// The number is the sum of the two. Only one past 2^53 has a rest.
typedef struct {
    double nearest, rest;
} exact_real;

static inline exact_real exactly(double value)
{
    return (exact_real){value, 0};
}

exact_real exact_integer(uint64_t bits, bool is_signed);

// Modulo 2^64. The number must be whole, and from -2^63 to 2^64.
uint64_t integer_bits(exact_real value);

float nearest_float(exact_real value);

// As strtod, but it keeps every digit of an integer, and whether a fraction follows them.
exact_real parse_exact(const char *text, char **end);

// Both are false for NaN.
static inline bool is_same(exact_real a, exact_real b)
{
    return a.nearest == b.nearest && a.rest == b.rest;
}

static inline bool is_at_most(exact_real a, exact_real b)
{
    return a.nearest < b.nearest || (a.nearest == b.nearest && a.rest <= b.rest);
}
