// What a trial measured, and its line of text or JSON.
#ifndef NDCL_BENCH_TRIALS_OUTCOME_H
#define NDCL_BENCH_TRIALS_OUTCOME_H

#include "bench/trials/trial.h"

typedef struct {
    const char *algorithm, *device;
    double ms;
    double copy_gbps; // Of the copies that were timed beside it.
    double random_ms; // For a variant, of the same algorithm on random data. Otherwise zero.
} outcome;

void print_outcome(const trial *t, const outcome *measured, bool as_json);

#endif
