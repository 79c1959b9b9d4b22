// Saying which of an output's values are missing, and that no others are.
#pragma once

#include "cli/files/netcdf/source.h"

// For elements that are written as they were stored, under the same attributes.
int copy_fill_mode(const variable *from, variable_id to);

// Comes after the data's attributes have been copied, and before its elements are written, which
// it may change. `source` is null if the input is in another format.
int mark_missing(const output *out, const netcdf_source *source, variable_id to, nc_type type);
