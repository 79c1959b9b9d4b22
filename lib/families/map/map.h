// Maps, for the operations that are built on them.
#pragma once

#include "declared/binding/arguments.h"
#include "families/map/plan.h"

// What a planner needs of arguments that are bound.
void describe_map(map_request *request, const argument_list *list);

// Puts the offsets that a planner chose into the argument block.
void start_operands_at(argument_list *list, const int64_t *offset);

// The list's kernel and operands are set.
ndcl_status run_map(op_call *call, argument_list *list);

// Its program is set too. An input whose type is not its parameter's is converted as it is read.
ndcl_status run_chosen_map(op_call *call, argument_list *list);
