#ifndef NDCL_CLI_RUN_PRINT_H
#define NDCL_CLI_RUN_PRINT_H

#include <ndcl.h>

// Prints a host array to standard output as NumPy's print does, shortening a large one.
void print_array(const ndcl_array *array);

#endif
