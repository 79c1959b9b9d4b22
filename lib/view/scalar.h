// Scalars, and their conversion on the host.
#pragma once

#include <ndcl.h>

// Any element's value. `real` is the nearest double. If the real part is a whole number that i64 or
// u64 holds, `integer` has it exactly, modulo 2^64, and `real` tells its sign.
typedef struct {
    double real, imaginary;
    bool is_integer;
    uint64_t integer;
} scalar_value;

scalar_value real_value(double real);
scalar_value integer_value(uint64_t bits, bool is_signed);

static inline uint64_t integer_magnitude(scalar_value value)
{
    return value.real < 0 ? -value.integer : value.integer;
}

typedef struct {
    char text[32];
} value_text;

enum { INTEGER_DIGITS = 20 }; // Enough for any.

// The real part, as "%.*g" would write it if a double held it.
value_text format_value(scalar_value value, int digits);

// Fails unless it is a scalar of a known type.
ndcl_status check_scalar(const char *name, const ndcl_array *scalar);

scalar_value read_scalar(const ndcl_array *scalar);

// The type in which an array of type `other` meets the scalar, by NumPy 2's rules.
int common_scalar_type(const ndcl_array *scalar, int other);

// The nearest number of a floating-point type, or infinity past its range.
double round_float(double value, int type);

// Rounds the value to an inexact type. Returns false if it is out of the type's range, or is a
// fraction and the type is exact.
bool fit_value(scalar_value *value, int type);

// Stores a value that fits `type` as an element at the start of `bits`.
void store_value(uint64_t bits[2], scalar_value value, int type);

// Makes a checked scalar one of `type`. Floats are rounded; anything else that is lost is an error.
ndcl_status convert_scalar(const char *name, ndcl_array *scalar, int type);
