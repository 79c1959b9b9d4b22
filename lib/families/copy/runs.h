// Finding a contiguous run of each array of a transpose, from axes that they do not share.
#pragma once

#include "families/copy/problem.h"

// The first `rank` axes of an array, which are contiguous in it.
typedef struct {
    int rank;
    int64_t count;
} run;

typedef struct {
    run of[2];
    axis_set taken;
} run_pair;

#define NO_RUNS ((run_pair){.of = {{.count = 1}, {.count = 1}}})

// Adds the array's next axis, if it is free and continues the run.
bool extend_run(run_pair *runs, const copy_problem *problem, int side);

// Flips the axes of that array's run in `all`, so that they go forwards through it.
walk walk_run(axis_store *store, layout *all, const copy_problem *problem, run along, int side);
