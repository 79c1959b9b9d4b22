#pragma once

// Where the last element of this file ends, or 0 if it is not in a classic format. netCDF-C reads
// zeros past the end of such a file, and reports nothing. `descriptor` is open on the same file.
int least_classic_size(int file, int descriptor, double *bytes);
