// What a trial measured, and its line of text or JSON.
#pragma once

#include "bench/trials/trial.h"

typedef struct {
    const char *algorithm, *device;
    double ms, gbps;
    double copy_gbps; // Of the copies that were timed beside it.
    double random_ms; // For a variant, of the same algorithm on random data. Otherwise zero.
} outcome;

void print_outcome(const trial *t, const outcome *measured, bool as_json);
