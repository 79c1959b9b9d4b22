// Inputs that may lie on the host. One is checked with the other arguments, and uploaded only when
// nothing is left to refuse.
#pragma once

#include "call/call.h"

// As take_input, but a host array gives an operand with no memory, and holds no buffer.
ndcl_status take_any_input(op_call *call, const char *name, const ndcl_array *view, operand *input);

// Replaces a host array with a temporary copy on the device, and leaves any other operand.
ndcl_status bring_to_device(op_call *call, operand *input);
