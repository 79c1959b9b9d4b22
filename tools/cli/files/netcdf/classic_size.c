// The layout is that of "The NetCDF Classic Format Specification". Sizes are doubles, which a
// damaged header cannot overflow.
#include "cli/files/netcdf/classic_size.h"

#include "cli/files/netcdf/variable.h"

#include <math.h>
#include <string.h>

enum { TAG = 4 }; // Bytes in the magic number, a list's tag or a type.

typedef struct {
    int file;
    double count, offset; // Bytes in a count and in an offset.
    double total;
} tally;

static void add_counted(tally *t, double bytes)
{
    t->total += t->count + 4 * ceil(bytes / 4);
}

static int add_attributes(tally *t, int id)
{
    int count;
    NC_TRY(nc_inq_varnatts(t->file, id, &count));
    t->total += TAG + t->count;
    for (int i = 0; i < count; i++) {
        char name[NC_MAX_NAME + 1];
        nc_type type;
        size_t length, size;
        NC_TRY(nc_inq_attname(t->file, id, i, name));
        NC_TRY(nc_inq_att(t->file, id, name, &type, &length));
        NC_TRY(nc_inq_type(t->file, type, NULL, &size));
        add_counted(t, (double)strlen(name));
        t->total += TAG;
        add_counted(t, (double)length * (double)size);
    }
    return NC_NOERR;
}

static int add_variable(tally *t, int id)
{
    char name[NC_MAX_NAME + 1];
    nc_type type;
    int rank, dimensions[NC_MAX_VAR_DIMS];
    size_t size, length;
    NC_TRY(nc_inq_varndims(t->file, id, &rank));
    if (rank > NC_MAX_VAR_DIMS) return NC_EMAXDIMS;
    NC_TRY(nc_inq_var(t->file, id, name, &type, NULL, dimensions, NULL));
    NC_TRY(nc_inq_type(t->file, type, NULL, &size));
    double data = (double)size;
    for (int i = 0; i < rank; i++) {
        NC_TRY(nc_inq_dimlen(t->file, dimensions[i], &length));
        data *= (double)length;
    }
    add_counted(t, (double)strlen(name));
    add_counted(t, rank * t->count);
    t->total += TAG + t->count + t->offset + data;
    return add_attributes(t, id);
}

int least_classic_size(int file, double *bytes)
{
    int format, dimensions, variables;
    *bytes = 0;
    NC_TRY(nc_inq_format(file, &format));
    if (format == NC_FORMAT_NETCDF4 || format == NC_FORMAT_NETCDF4_CLASSIC) return NC_NOERR;
    NC_TRY(nc_inq(file, &dimensions, &variables, NULL, NULL));

    tally t = {file, .count = format == NC_FORMAT_CDF5 ? 8 : 4,
               .offset = format == NC_FORMAT_CLASSIC ? 4 : 8};
    t.total = 3 * (TAG + t.count); // The magic number and record count, and the heads of two lists.
    for (int i = 0; i < dimensions; i++) {
        char name[NC_MAX_NAME + 1];
        NC_TRY(nc_inq_dimname(file, i, name));
        add_counted(&t, (double)strlen(name));
        t.total += t.count;
    }
    NC_TRY(add_attributes(&t, NC_GLOBAL));
    for (int id = 0; id < variables; id++)
        NC_TRY(add_variable(&t, id));
    *bytes = t.total;
    return NC_NOERR;
}
