// Reversing in place, which is a copy onto a mirror image.
#ifndef NDCL_REVERSE_REVERSE_H
#define NDCL_REVERSE_REVERSE_H

#include "call/call.h"

// `mirror` is a view of the same elements, for which is_mirror_image holds.
ndcl_status swap_with_mirror(op_call *call, const operand *array, const ndcl_array *mirror);

#endif
