// Takes, for the operations that are built on them.
#pragma once

#include "call/call.h"
#include "families/index/family.h"

// As ndcl_take, for operands on the device, which may overlap. The target
// has the result's shape and the axis counts from 0. Indices are clipped, so nothing is reported.
ndcl_status gather_operand(op_call *call, const operand *target, const operand *source,
                           const operand *indices, int axis);

// For a family's list_needed: all that it loads for a source and a target of this type.
static inline void need_gather(signature_list *needed, int type)
{
    need(needed, index_signature(INDEX_TAKE, type));
    need_copies(needed, type);
}
