// Turning stored numbers into values.
#pragma once

#include "cli/files/netcdf/encoding.h"

// Decoding works in place, in a buffer of this many bytes...
size_t decoding_bytes(const encoding *e, size_t count);

// ...into which the stored numbers have been read at this address.
void *stored_numbers(const encoding *e, void *buffer, size_t count);

exit_status decode(const encoding *e, masking wanted, void *buffer, size_t count, findings *found);
