// The benchmark's output: a line for each figure, as text or JSON.
#pragma once

#include "bench/workloads/workload.h"

typedef struct {
    const workload *work;
    double ms, gbps;
    double copy_gbps, share; // Of the copies that were timed beside it.
    double empty_ms;         // Of an empty launch and wait, beside a job that waits.
} figure;

void print_heading(const char *device);
void print_figure(const figure *measured, const char *device, bool as_json);

// Prints the median and the worst of one group's figures, which it sorts.
void print_summary(figure *figures, size_t count, bool as_json);
