// Which elements of a workpiece are missing. The mask stays on the host, and so does all work with
// it, so that missing values cost a run no programs. It has a bool for each element of the owner,
// in the same order, so a view of the one is a view of the other.
#pragma once

#include "cli/run/step.h"

// Moves all the owner's elements, in the order of their memory. That takes no program.
exit_status download_owner(const workpiece *work, host_buffer *buffer, ndcl_array *host);
exit_status upload_owner(const workpiece *work, ndcl_array host);

// Marks the elements that equal `value`, which may be NaN.
exit_status mask_equal(workpiece *work, exact_real value);

// Follows a copy of elements from one view to another, of an owner of `count` elements. Every
// element outside `to` is taken for missing.
exit_status move_mask(workpiece *work, ndcl_array to, ndcl_array from, int64_t count);

// Lays the mask out as a row-major copy of the view would be.
exit_status straighten_mask(workpiece *work);

// Follows a take of `count` indices, which are in range, along the middle of the view's `axes`.
exit_status take_from_mask(workpiece *work, three_axes axes, const int64_t *indices, int64_t count);

void drop_mask(workpiece *work);

// Drops a mask of integers that marks nothing in the view.
void drop_idle_mask(workpiece *work);

// Puts `value` where elements are missing, and drops the mask. If `must_differ` and another element
// equals it, changes nothing.
exit_status fill_masked(workpiece *work, exact_real value, bool must_differ);
