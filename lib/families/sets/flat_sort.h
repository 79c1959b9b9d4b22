// Sorting all of an array's elements as one line.
#pragma once

#include "call/call.h"

// Makes `sorted` a temporary array of one axis, with the source's elements as that type, in order.
// `origins` may be null. It becomes another, with the row-major index that each came from.
ndcl_status sort_flat(op_call *call, operand source, int type, operand *sorted, operand *origins);
