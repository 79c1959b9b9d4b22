// Running a user's reduction or search.
#pragma once

#include "declared/binding/arguments.h"
#include "families/map_reduce/family.h"
#include "families/reduce/reduce.h"

ndcl_status reduce_computed(op_call *call, argument_list *list, ndcl_axes axes, bool keeps_axes,
                            bool finds_last);

// Its last part, for bound arguments whose result can be written as it is.
ndcl_status launch_computed(op_call *call, argument_list *list, const reduction_job *job,
                            bool finds_last);
