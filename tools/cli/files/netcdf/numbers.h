// The numbers in a variable's attributes.
#pragma once

#include "cli/files/missing.h"
#include "cli/files/netcdf/variable.h"

enum { MAX_NUMBERS = 32 };

typedef struct {
    nc_type type; // NC_NAT if the attribute is absent.
    size_t count; // 0 if it holds no numbers. Past MAX_NUMBERS, none has been read.
    exact_real values[MAX_NUMBERS];
} numbers;

numbers read_numbers(const variable *v, const char *attribute);

// Those of an attribute that is compared with the elements, such as a marker. As in netCDF4-python,
// there are none unless the variable's type holds them all.
numbers read_comparable(const variable *v, const char *attribute);

// What the bits of one of the variable's elements mean as `type`, which differs at most in sign.
exact_real with_sign(const variable *v, ndcl_type type, exact_real value);

// Writes nothing unless the type holds them all.
int put_numbers(variable_id to, const char *attribute, nc_type type, const numbers *n);

// What netCDF-C puts where nothing was written, in a variable without a _FillValue.
exact_real default_fill(nc_type type);
