// Keeping a run's outputs from destroying its inputs, or each other.
#pragma once

#include "cli/run/step.h"

typedef struct {
    const char *input; // FILE[:VARIABLE]
    const step *steps; // These may read files too.
    int step_count;
    const char *output, *stats; // Either may be null.
} run_files;

// The result may take the place of an array, but statistics and a manifest may not.
exit_status check_clashes(run_files files);

// Whether the result replaces a file that was read, and would not hold all its variables.
bool loses_variables(run_files files, const output *result);
