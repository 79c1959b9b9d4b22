// Seeded inputs. Each is drawn on the host and uploaded, as a trial's next `host` and `input`.
#pragma once

#include "bench/trials/trial.h"

// f32 of mean 0 and deviation 1.
exit_status add_normal(trial *t, ndcl_shape shape, pattern arrangement);

// i64 from 0 up to `below`, which is at most 2^32.
exit_status add_integers(trial *t, ndcl_shape shape, int64_t below, pattern arrangement);

// bool, of which the share `density` is true.
exit_status add_mask(trial *t, ndcl_shape shape, double density, pattern arrangement);

// Any other input, from row-major elements in the trial's host_memory.
exit_status add_input(trial *t, const void *elements, ndcl_type type, ndcl_shape shape, recipe how);

// The last part of a variant's name, as in `sort.flat.equal`.
const char *pattern_name(pattern arrangement);
