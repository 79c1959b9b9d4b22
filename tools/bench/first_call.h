// How long the first in-place reverse of a new process takes, its context excluded.
#ifndef NDCL_BENCH_FIRST_CALL_H
#define NDCL_BENCH_FIRST_CALL_H

#include "cli/command.h"

#define FIRST_CALL "first-call"

// Forks, so this process must not yet have used OpenCL. The user's caches are left alone.
exit_status measure_first_calls(const ndcl_open_options *options, bool as_json);

#endif
