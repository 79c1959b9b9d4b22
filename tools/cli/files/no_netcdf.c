// Takes the place of netcdf/ in a build without netCDF-C.
#include "cli/files/format.h"

#define ADVICE "this ndcl was built without NetCDF; install netCDF-C and build it again"

static exit_status refuse_input(input *in)
{
    return FAIL(FAILED, "%s is not a .npy file, and " ADVICE, in->path);
}

static void close_nothing(input *in)
{
    (void)in;
}

static exit_status refuse_output(const char *name, ndcl_type type)
{
    (void)type;
    return FAIL(FAILED, "cannot write %s: " ADVICE, name);
}

const file_format netcdf_format = {
    .open = refuse_input,
    .close = close_nothing,
    .check_type = refuse_output,
};
