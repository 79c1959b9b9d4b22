// Scalars, and their conversion on the host.
#ifndef NDCL_VIEW_SCALAR_H
#define NDCL_VIEW_SCALAR_H

#include <ndcl.h>

// Any element's value. The real part holds a 64-bit integer exactly where long double is wide.
typedef struct {
    long double real;
    double imaginary;
} scalar_value;

// Fails unless it is a scalar of a known type.
ndcl_status check_scalar(const char *name, const ndcl_array *scalar);

scalar_value read_scalar(const ndcl_array *scalar);

// The type in which an array of type `other` meets the scalar, by NumPy 2's rules.
int common_scalar_type(const ndcl_array *scalar, int other);

// Rounds the value to `type`. Returns false if it is out of that type's range.
bool fit_value(scalar_value *value, int type);

// Stores a value that fits `type`, which must not be f16, as an element at the start of `bits`.
void store_value(uint64_t bits[2], scalar_value value, int type);

// Makes a checked scalar one of `type`. Floats are rounded; anything else that is lost is an error.
ndcl_status convert_scalar(const char *name, ndcl_array *scalar, int type);

#endif
