// Carrying attributes to the output, less those that the steps have made untrue.
#pragma once

#include "cli/files/netcdf/encoding.h"
#include "cli/files/netcdf/references.h"

typedef struct {
    const variable *from;
    const encoding *encoding; // How its numbers were read.
    masking masking;
    const trace *trace; // What has happened to them since.
    variable_id to;
    nc_type type;                 // That of `to`.
    const variable_list *carried; // The variables that the output has.
} attribute_copy;

int copy_attributes(const attribute_copy *copy);

// Those of the data's group and of the groups around it, where the innermost wins.
int copy_global_attributes(const variable *data, const trace *t, int file);

// Adds a name to a variable's "coordinates", unless it is there.
int add_coordinate(variable_id to, const char *name);
