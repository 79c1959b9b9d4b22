// Maps, for the operations that are built on them.
#ifndef NDCL_OPS_MAP_H
#define NDCL_OPS_MAP_H

#include "ops/arguments.h"

// The list's kernel and operands are set, by take_arguments or by the caller.
ndcl_status run_map(op_call *call, argument_list *list);

#endif
