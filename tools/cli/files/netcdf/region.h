// Reading part of a variable, in the calls that netCDF-C answers rightly, fast and in little
// memory.
#pragma once

#include "cli/files/netcdf/variable.h"

// Reads the elements as they are stored, in row-major order.
int read_region(const variable *v, const region *part, void *target);
