// Stable sorts, for the operations that are built on them.
#pragma once

#include "call/call.h"
#include "families/sort/family.h"
#include "families/sort/order.h"

// Writes each line of `keys` in order to `sorted`, and the place along the axis that each element
// came from to `indices`. Either may be null. All have one shape, and may be any views. `sorted`
// has the keys' type, and `indices` is i64 or of sort_index_type. Both may overlap the keys.
ndcl_status sort_operand(op_call *call, sort_request request, const operand *keys,
                         const operand *sorted, const operand *indices);
