// A round of assorted calls whose results are checked. Any number of threads may run one at once.
#pragma once

#include <ndcl.h>

// The seed picks shapes and values. Returns how many calls queued work.
int run_mixed_round(ndcl_device *device, ndcl_stream *stream, int seed);
