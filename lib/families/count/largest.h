// The bound of some integers on the device that size a result, and so must not be negative.
#pragma once

#include "call/call.h"
#include "view/scalar.h"

// Gives a negative element if there is one, and otherwise the largest. The source must not be
// empty. It waits, and loads the maximum of the unsigned type of the source's width.
ndcl_status find_largest_or_negative(op_call *call, operand source, scalar_value *largest);
