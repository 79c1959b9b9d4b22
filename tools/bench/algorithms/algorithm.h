// Workloads with any operands and any calls. Each file of this folder exports a table of them,
// which areas.h lists.
#pragma once

#include "bench/trials/inputs.h"

#define SHAPE(...) .shape = {COUNT_OF(((int64_t[]){__VA_ARGS__})), {__VA_ARGS__}}

typedef struct {
    const char *name;               // Null ends a table.
    exit_status (*make)(trial *t);  // Adds the inputs.
    ndcl_status (*call)(trial *t);  // What is timed. It makes each result anew.
    exit_status (*check)(trial *t); // Judges the first call's results on the host.
    ndcl_shape shape;               // Of the main input, at full size.
    int axis;                       // For the functions above to read.
    int shrinks;                    // The axis that is halved until the shape suits the device.
    int64_t most_on_cpu;            // Elements, if the usual number would be too slow there.
    unsigned variants;              // The patterns that are measured besides RANDOM.
    const typed_work *typed;        // For the functions of typed.c.
} algorithm;
