// The variables that say where the data lies (coordinates, their bounds, a grid mapping), and how
// they follow it through the steps.
#pragma once

#include "cli/files/netcdf/references.h"
#include "cli/files/netcdf/vertices.h"

// Lists `data`, and then each companion of it that has lost no dimension.
int list_companions(const variable *data, const trace *t, variable_list *list);

// The data's dimension that is `dimension` of the file, or -1.
int shared_dimension(const variable *data, int dimension);

// The trace of a listed companion. The dimensions that it shares with the data come first, in the
// data's order, and its own, such as that of a cell's corners, stay whole.
trace trace_companion(const variable *companion, const variable *data, const trace *t);

// Writes the elements that its trace keeps, as they are stored.
int copy_companion(const variable *companion, const trace *t, const vertex_order *order,
                   variable_id to);
