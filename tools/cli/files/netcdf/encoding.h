// How a variable's stored numbers stand for its values, by the CF conventions. What is missing is
// what netCDF4-python masks, and unpacked values have the type that xarray gives them.
#pragma once

#include "cli/files/netcdf/numbers.h"

typedef struct {
    ndcl_type stored; // With the sign that _Unsigned gives it.
    ndcl_type decoded;
    bool is_packed;
    double scale, offset;

    // The stored numbers that mean "missing": _FillValue, missing_value, and the default fill.
    int marker_count;
    exact_real markers[MAX_NUMBERS + 1];
    bool has_own_marker; // The first is from an attribute.
    bool has_default_fill;

    bool has_range;
    bool range_fits_values; // Whether it would still be true of decoded values.
    ndcl_type range_type;   // What the stored bits are taken for, to compare them with it.
    exact_real least, greatest;
} encoding;

// Leaves every number as it is stored.
encoding raw_encoding(const variable *v);

exit_status read_encoding(const variable *v, encoding *e);

// Whether a variable without a _FillValue takes the default one for "missing".
bool uses_default_fill(const variable *v);
