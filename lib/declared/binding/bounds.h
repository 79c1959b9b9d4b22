// The report in which a checked kernel notes its first index out of bounds.
#pragma once

#include "declared/binding/arguments.h"

// Gives the list an empty report.
ndcl_status begin_report(op_call *call, argument_list *list);

// Waits for the kernel, and fails if it made a note.
ndcl_status read_report(op_call *call, const argument_list *list);
