// How missing values go from a file, through the steps, to the result.
#pragma once

#include "cli/run/step.h"

// All of the file, as a rehearsal sees it.
workpiece stand_in_workpiece(const input *file);

// Reads and decodes what `needed` keeps of a file. Free `found->mask`, even after a failure.
exit_status read_values(const input *file, const trace *needed, masking wanted, host_buffer *buffer,
                        ndcl_array *elements, findings *found);

// The same for a sort, which needs the mask of all that is missing even if `wanted` leaves those
// values as they are stored.
exit_status read_values_and_mask(const input *file, const trace *needed, masking wanted,
                                 host_buffer *buffer, ndcl_array *elements, findings *found);

// Makes them the workpiece, whose stream, source and trace are set. It takes over the mask.
exit_status upload_values(workpiece *work, ndcl_array elements, findings *found);

// A cast that keeps what is missing.
exit_status convert_workpiece(workpiece *work, ndcl_type type);

// Before a computation: integers of which any is missing become floats, of the type that xarray
// takes.
exit_status make_gaps_nan(workpiece *work);

// The same, for a computation in which the integer `proxy` acts as a NaN would. It is put in the
// gaps, and the floats are only promised, so the run needs the same programs as one without gaps.
// That fails if the proxy is NaN, or `must_differ` from the values and does not.
exit_status make_gaps_proxy(workpiece *work, exact_real proxy, bool must_differ, bool *is_placed);

// The room that the result needs on the host.
size_t result_bytes(const workpiece *work);

// Gives the downloaded result a marker that none of its values equals, if it needs one, and puts
// that where integers are missing. `*marked` is how many those are.
exit_status mark_result(workpiece *work, output *out, int64_t *marked);
