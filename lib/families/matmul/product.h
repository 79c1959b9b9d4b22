// Running a matrix product, by CLBlast's kernels or by ours.
#pragma once

#include "call/call.h"
#include "families/matmul/form.h"

// The operands replace the request's. They have one type, and the target overlaps neither factor.
// `kernels` is an ndcl_matmul_kernels.
ndcl_status run_product(op_call *call, const product_request *request, int64_t kernels,
                        const operand *target, const operand *a, const operand *b);
