// Only the header tells where each variable begins, since a writer may leave room before it, and
// netCDF-C does not pass that on. The layout is that of "The NetCDF Classic Format Specification".
// Sizes are doubles, which a damaged header cannot overflow.
#include "cli/files/netcdf/reading/classic_size.h"

#include "cli/files/netcdf/variable.h"
#include "cli/system/files.h"

#include <math.h>

enum { TAG = 4 }; // Bytes in the magic number, a list's tag or a type.

typedef struct {
    int file, descriptor;
    int count, offset; // Bytes in a count and in an offset.
    double position;
} header;

static double padded(double bytes)
{
    return 4 * ceil(bytes / 4);
}

// Past the end of the file, numbers are 0 and the position still advances.
static double next_number(header *h, int width)
{
    unsigned char bytes[8] = {0};
    const bool is_read = h->position < 0x1p62 && read_at(h->descriptor, bytes, (size_t)width,
                                                         (int64_t)h->position) == width;
    h->position += width;
    double value = 0;
    for (int i = 0; is_read && i < width; i++)
        value = 256 * value + bytes[i];
    return value;
}

static void skip_counted(header *h, double element_size)
{
    const double count = next_number(h, h->count);
    h->position += padded(count * element_size);
}

static int skip_attributes(header *h, int id)
{
    int count;
    NC_TRY(nc_inq_varnatts(h->file, id, &count));
    h->position += TAG + h->count;
    for (int i = 0; i < count; i++) {
        size_t size = 0;
        skip_counted(h, 1);
        const double type = next_number(h, TAG);
        if (type > NC_NAT && type < NC_STRING)
            NC_TRY(nc_inq_type(h->file, (nc_type)type, NULL, &size));
        skip_counted(h, (double)size);
    }
    return NC_NOERR;
}

typedef struct {
    bool has_records;
    double begin, bytes; // Of its first record, if it has records.
} extent;

static int next_variable(header *h, int id, int unlimited, extent *e)
{
    nc_type type;
    int rank, dimensions[NC_MAX_VAR_DIMS];
    size_t size, length;
    NC_TRY(nc_inq_varndims(h->file, id, &rank));
    if (rank > NC_MAX_VAR_DIMS) return NC_EMAXDIMS;
    NC_TRY(nc_inq_var(h->file, id, NULL, &type, NULL, dimensions, NULL));
    NC_TRY(nc_inq_type(h->file, type, NULL, &size));
    *e = (extent){.has_records = rank && dimensions[0] == unlimited, .bytes = (double)size};
    for (int i = e->has_records; i < rank; i++) {
        NC_TRY(nc_inq_dimlen(h->file, dimensions[i], &length));
        e->bytes *= (double)length;
    }
    skip_counted(h, 1);
    skip_counted(h, h->count);
    NC_TRY(skip_attributes(h, id));
    h->position += TAG + h->count;
    e->begin = next_number(h, h->offset);
    return NC_NOERR;
}

int least_classic_size(int file, int descriptor, double *bytes)
{
    int format, dimensions, variables, unlimited;
    size_t records = 0;
    *bytes = 0;
    NC_TRY(nc_inq_format(file, &format));
    if (format == NC_FORMAT_NETCDF4 || format == NC_FORMAT_NETCDF4_CLASSIC) return NC_NOERR;
    NC_TRY(nc_inq(file, &dimensions, &variables, NULL, &unlimited));
    if (unlimited >= 0) NC_TRY(nc_inq_dimlen(file, unlimited, &records));

    header h = {file, descriptor, .count = format == NC_FORMAT_CDF5 ? 8 : 4,
                .offset = format == NC_FORMAT_CLASSIC ? 4 : 8};
    h.position = 2 * (TAG + h.count); // The magic number, the record count, and a list's head.
    for (int i = 0; i < dimensions; i++) {
        skip_counted(&h, 1);
        h.position += h.count;
    }
    NC_TRY(skip_attributes(&h, NC_GLOBAL));
    h.position += TAG + h.count;

    double record = 0, first_record_end = 0;
    for (int id = 0; id < variables; id++) {
        extent e;
        NC_TRY(next_variable(&h, id, unlimited, &e));
        double *end = e.has_records ? &first_record_end : bytes;
        *end = fmax(*end, e.begin + e.bytes);
        // Each variable's part of a record is padded, unless it is the only part.
        if (e.has_records) record = record > 0 ? padded(record) + padded(e.bytes) : e.bytes;
    }
    if (records) *bytes = fmax(*bytes, first_record_end + (double)(records - 1) * record);
    *bytes = fmax(*bytes, h.position);
    return NC_NOERR;
}
