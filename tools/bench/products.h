// Matrix products, which are measured in operations a second and not against a copy.
#ifndef NDCL_BENCH_PRODUCTS_H
#define NDCL_BENCH_PRODUCTS_H

#include "cli/command.h"

#define PRODUCTS "matmul"

// Measures those whose names begin with `prefix`.
exit_status measure_products(const ndcl_open_options *options, const char *prefix, bool as_json);

#endif
