// What ranges and random values share with the other ways to create an array.
#pragma once

#include "families/elementwise/builtin.h"

// Takes a destination of any type, where a new one has `usual_type` unless it names another.
ndcl_status take_created(op_call *call, const ndcl_array *destination, int usual_type,
                         ndcl_shape shape, operand *target);

// Makes a scalar of that type. It must be finite.
ndcl_status take_number(const char *name, double value, int type, operand *scalar);
