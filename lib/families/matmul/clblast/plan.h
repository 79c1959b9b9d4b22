// Which matrix products go to CLBlast, and with what arguments.
#pragma once

#include "base/traits.h"
#include "families/matmul/form.h"

typedef struct {
    int64_t offset;
    int64_t step; // A matrix's leading dimension, or a vector's increment.
    int32_t is_column_major;
    int32_t is_conjugated; // Only if it is column-major.
} blas_operand;

// The target is row-major. In gemv, LEFT and the target are vectors; in dot, both factors are.
// There is no padding, so calls compare and hash as bytes.
typedef struct {
    signature program;
    int64_t rows, columns, terms;
    blas_operand of[COLUMNS];
    scaling scale;
} blas_call;

// Returns false if CLBlast cannot express the product. Otherwise there is one call for each matrix
// of the batch, and this is the first.
bool plan_blas(blas_call *call, const product_form *job, const device_traits *traits);

// Whether any product, of whatever shape, goes to this program of CLBlast's by default.
bool favours_blas(signature id, const device_traits *traits);

// Whether such calls make good use of the device.
bool suits_blas(const blas_call *call, const device_traits *traits);

void move_to_matrix(blas_call *call, const product_form *job, int64_t index);
