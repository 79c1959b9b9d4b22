// Making each request of a scenario fail in turn. The call that meets the fault must overcome it,
// or else fail with a message and succeed when it is repeated. The scenario checks its results, and
// nothing may leak: OpenCL's objects are counted here, and host memory by ASan.
#pragma once

#include "support/harness.h"

// Runs the scenario once for each request that it makes, and each kind of fault.
void sweep(void (*scenario)(void));

bool must_repeat(ndcl_status status, const char *call);

// Each call of a scenario that makes requests goes through this.
#define ATTEMPT(call) (must_repeat(call, #call) ? expect_ok(call) : (void)0)
