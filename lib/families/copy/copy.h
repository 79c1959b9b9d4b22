// Copies, for the operations that are built on them.
#pragma once

#include "call/call.h"
#include "families/copy/family.h"

// The operands have one shape, and may overlap.
ndcl_status copy_operand(op_call *call, const operand *target, const operand *source);

// For two views of one buffer. Returns false unless one launch can copy with no other memory.
bool plan_in_place(launch_plan *plan, const ndcl_array *target, const ndcl_array *source,
                   const device_traits *traits);

// Cuts each axis along which the view repeats its elements to one of them.
operand without_repeats(operand array);

// Replaces the operand with a temporary copy of that type.
ndcl_status set_aside(op_call *call, operand *array, int type);

// The same, where an element that the view repeats is copied once, and repeated again.
ndcl_status set_aside_distinct(op_call *call, operand *array, int type);

// As set_aside, unless it has the type already.
ndcl_status convert_operand(op_call *call, operand *array, int type);

// The whole of ndcl_concatenate. The sources' buffers must be the first that the call takes.
ndcl_status concatenate_views(op_call *call, const ndcl_array *destination, int count,
                              const ndcl_array *views, int axis);

// The whole of ndcl_roll.
ndcl_status roll_views(op_call *call, const ndcl_array *destination, const ndcl_array *view,
                       ndcl_axes axes, const int64_t *shifts);
