// How long the first operation of a new process takes, its context excluded.
#ifndef NDCL_BENCH_FIRST_CALL_H
#define NDCL_BENCH_FIRST_CALL_H

#include "cli/command.h"

#define FIRST_REVERSE_NAME "first-call"
#define FIRST_MATMUL_NAME "first-matmul"

typedef enum { FIRST_REVERSE, FIRST_MATMUL } first_operation;

// Forks, so this process must not yet have used OpenCL. The user's caches are left alone.
exit_status measure_first_calls(const ndcl_open_options *options, first_operation operation,
                                bool as_json);

#endif
