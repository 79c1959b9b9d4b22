// Which elements of a workpiece are missing. The mask stays on the host, and so does all work with
// it, so that missing values cost a run no programs. It has a bool for each element of the owner,
// in the same order, so a view of the one is a view of the other.
#ifndef NDCL_CLI_RUN_MISSING_MASK_H
#define NDCL_CLI_RUN_MISSING_MASK_H

#include "cli/run/step.h"

// Marks the elements that equal `value`, which may be NaN.
exit_status mask_equal(workpiece *work, exact_real value);

// Follows a copy of elements from one view to another, of an owner of `count` elements. Every
// element outside `to` is taken for missing.
exit_status move_mask(workpiece *work, ndcl_array to, ndcl_array from, int64_t count);

void drop_mask(workpiece *work);

// Drops a mask of integers that marks nothing in the view.
void drop_idle_mask(workpiece *work);

// Puts `value` where elements are missing, and drops the mask. If `must_differ` and another element
// equals it, changes nothing.
exit_status fill_masked(workpiece *work, exact_real value, bool must_differ);

#endif
