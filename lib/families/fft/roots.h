// The table that a sweep reads: the roots of unity of its length. A CPU's goes on with the place of
// each result in local memory, as 16-bit integers.
#pragma once

#include "call/call.h"

ndcl_status take_roots(op_call *call, int type, int length, buffer **roots);
