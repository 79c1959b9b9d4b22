// The kernels of this family read a source of the target's type, apart from it, in its order.
#pragma once

#include "call/call.h"
#include "view/axes.h"

// Replaces a source that is not so with a copy that is. The two have one rank. `free_axes` are
// those that the kernel may read in any order.
ndcl_status suit_to_target(op_call *call, operand *source, const operand *target,
                           axis_set free_axes);
