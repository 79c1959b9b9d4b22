#ifndef NDCL_CLI_FILES_NETCDF_CLASSIC_SIZE_H
#define NDCL_CLI_FILES_NETCDF_CLASSIC_SIZE_H

// The fewest bytes that can hold this file's header and data, or 0 if it is not in a classic
// format. netCDF-C reads zeros past the end of such a file, and reports nothing.
int least_classic_size(int file, double *bytes);

#endif
