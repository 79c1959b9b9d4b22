// How a variable's stored numbers stand for its values, by the CF conventions.
#ifndef NDCL_CLI_FILES_NETCDF_ENCODING_H
#define NDCL_CLI_FILES_NETCDF_ENCODING_H

#include "cli/command.h"
#include "cli/files/netcdf/variable.h"

enum { MAX_MARKERS = 32 };

typedef struct {
    ndcl_type stored; // With the sign that _Unsigned gives it.
    ndcl_type decoded;
    bool is_packed;
    bool is_masked; // Whether missing values become NaN.
    double scale, offset;
    int marker_count;
    double markers[MAX_MARKERS]; // The stored numbers that mean "missing", _FillValue first.
} encoding;

// Leaves every number as it is stored.
encoding raw_encoding(const variable *v);

exit_status read_encoding(const variable *v, encoding *e);

// A marker may have been written with the other sign, or with more precision than the data.
double marker_as_stored(const encoding *e, const variable *v, double marker);

// Decoding works in place, in a buffer of this many bytes...
size_t decoding_bytes(const encoding *e, size_t count);

// ...into which the stored numbers have been read at this address.
void *stored_numbers(const encoding *e, void *buffer, size_t count);

void decode(const encoding *e, void *buffer, size_t count);

// Replaces each NaN by the first marker. The variable must be masked but not packed.
void restore_markers(const encoding *e, void *values, size_t count);

#endif
