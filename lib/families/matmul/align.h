// Copying the factors of a product of f16, so that tensor cores can take them.
#pragma once

#include "call/call.h"
#include "families/matmul/form.h"

// Replaces each factor that needs a copy and repays one. `left` and `right` are the form's.
ndcl_status align_factors(op_call *call, const product_form *job, operand *left, operand *right);
