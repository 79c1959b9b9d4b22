// Choosing the held work that falls due when the host waits, or an array is released.
//
// The caller holds the backlog's lock. `reason` is for the log.
#pragma once

#include "scope/backlog.h"

// After a failure those that cannot be stored are dropped, and their scopes fail.
ndcl_status store_assignments(backlog *held, const char *reason);

// The same, and also computes the promises that are wanted, from that serial on, if `chooses` says
// so. It may be null for all.
typedef bool promise_test(const buffer *promise, const void *context);
ndcl_status store_and_compute(backlog *held, uint64_t first, promise_test *chooses,
                              const void *context, const char *reason);

// Computes what is wanted of the calls, from that serial on, that alone keep an array's memory. The
// caller's reference to `borrowed`, which may be null, does not count.
ndcl_status stop_using_released(backlog *held, uint64_t first, const buffer *borrowed);
