// Elements of every type as host numbers, with NumPy's conversions.
#pragma once

#include <ndcl.h>

#define FIRST_TESTED_TYPE NDCL_BOOL
#define LAST_TESTED_TYPE NDCL_C128

// Holds any element exactly.
typedef struct {
    long double real, imaginary;
    bool is_integer; // An integer wraps where a float saturates.
} number;

// NumPy's letter for the kind of a type: b, i, u, f or c.
char kind_letter(ndcl_type type);
bool holds_integers(ndcl_type type);
bool uses_doubles(ndcl_type type);

// The low 64 bits of an integer, in two's complement.
uint64_t integer_bits(number value);

number load_number(ndcl_type type, const void *elements, int64_t index);

// Converts as `astype` does.
void store_number(ndcl_type type, void *elements, int64_t index, number value);

// As ==, except that NaN equals NaN.
bool same_number(number a, number b);

// Whether `found` is within 32 of the type's epsilons of `right`, relatively, or one for f16.
bool close_number(ndcl_type type, number found, number right);
