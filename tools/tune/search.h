// Trying the candidates of each size in turn, and keeping those that win.
#pragma once

#include "cli/programs/sizes.h"
#include "tune/contest.h"

// The journal's notes are "start" with the first sizes, "tried" with each size's outcome, "row"
// for the table, and "done" with each family and type.
typedef struct {
    arena place;
    ndcl_open_options saving; // For the cache that keeps the profile.
    journal notes;
    size_list first, best;
    double deadline_ms;
    int tried, total; // Sizes, for showing progress.
} search;

// Takes up the journal's sizes, or else starts from those of `device`.
exit_status begin_search(search *state, ndcl_device *device);

// Adds the family's sizes to `total`.
exit_status count_sizes(search *state, const probed_family *family, ndcl_type type);

// `*is_done` is false if the deadline came first.
exit_status tune_family(search *state, const probed_family *family, ndcl_type type, bool *is_done);
