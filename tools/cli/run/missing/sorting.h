// Bringing missing values to the end of each sorted line. Like all work with the mask, it is done
// on the host.
#pragma once

#include "cli/run/step.h"

// The value that no other comes after: NaN, or the greatest integer.
exact_real last_in_order(ndcl_type type);

// A row-major copy of a view and its mask. Free both, even after a failure.
typedef struct {
    char *elements;
    bool *mask;
} unsorted;

// Before a sort: puts the value that comes last in the gaps, and drops the mask.
exit_status set_missing_aside(workpiece *work, unsorted *before);

// After it: ends each line with the missing elements as they were stored, and masks those.
exit_status put_missing_last(workpiece *work, int axis, const unsorted *before);

// After an argsort, while the mask is still its source's, straightened. Drops the mask.
exit_status put_missing_indices_last(workpiece *work, int axis);
