// The NetCDF format's side of an input, which the writer needs too.
#pragma once

#include "cli/files/format.h"
#include "cli/files/netcdf/encoding.h"

typedef struct {
    int file;
    variable data;
    encoding encoding;
} netcdf_source;

exit_status check_netcdf_type(const char *name, ndcl_type type);
exit_status write_netcdf(const output *out);
