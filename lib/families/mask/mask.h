// Marks, for the operations that are built on them. cl/mask/parameters.h says what they are.
#pragma once

#include "call/call.h"
#include "families/mask/family.h"

// The buffers last until the call ends.
typedef struct {
    ndcl_array source; // Only its type and shape are of use.
    buffer *words, *starts;
} mark_set;

// Marks the elements that are not zero. The source may be any view, on the host or the device.
ndcl_status mark_nonzero(op_call *call, operand source, mark_set *marks);

// Launches the call's steps so far, and waits for the number of marks.
ndcl_status count_marks(op_call *call, const mark_set *marks, int64_t *count);

// Writes each marked element's indices to a row of `result`, a new i64 matrix or its transpose.
ndcl_status list_marks(op_call *call, const operand *result, const mark_set *marks);
