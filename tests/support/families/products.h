// Random matrix products, checked against plain loops on the host.
#pragma once

#include "support/arrays/numbers.h"
#include "support/harness.h"

#include <ndcl_blas.h>

typedef enum {
    PLAIN_VIEWS,
    BLAS_VIEWS, // Matrices are transposed, or are part of larger ones.
    ANY_VIEWS
} view_family;

typedef struct {
    ndcl_shape a, b;
    view_family views;
    ndcl_matmul_kernels kernels;
} product_case;

// From families that between them suit every kernel. A large one has several tiles or chunks.
product_case roll_product(bool is_large);

// These ask for CLBlast, and most have a layout that it can express.
product_case roll_blas_product(void);

// Half of the time it is a GEMM with random scalars. The elements are small whole numbers, so the
// result is exact in any order. Where the target is not to be read, it holds NaN.
void check_product(ndcl_stream *stream, ndcl_type type, product_case shapes);
