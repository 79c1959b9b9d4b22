/*
 * Matrix products. docs/matmul.md is the manual.
 *
 *     ndcl_array gram = {0};
 *     ndcl_status status = ndcl_matmul(s, ndcl_new(&gram), ndcl_transpose(x), x, NULL);
 *
 * Operands are any views of any types, and the product has their common type. A transpose is a
 * view like any other, so there is no flag for it.
 */
#ifndef NDCL_BLAS_H
#define NDCL_BLAS_H

#include <ndcl.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Whose kernels multiply f32, f64, c64 and c128. Where CLBlast is missing or fails, ndcl's run
 * whatever was asked, and the log says why.
 */
typedef enum ndcl_matmul_kernels {
    NDCL_MATMUL_DEFAULT = 0, /**< CLBlast's for the shapes that it serves well on a GPU. */
    NDCL_MATMUL_CLBLAST = 1, /**< CLBlast's, wherever it can express the product. */
    NDCL_MATMUL_OWN = 2      /**< ndcl's. CLBlast and its programs are not even loaded. */
} ndcl_matmul_kernels;

typedef struct ndcl_matmul_options {
    size_t size;
    /** Nonzero takes the complex conjugate of the first factor, */
    int32_t conjugate_a;
    /** or of the second. */
    int32_t conjugate_b;
    /** An ndcl_matmul_kernels. */
    int64_t kernels;
} ndcl_matmul_options;

/**
 * NumPy's `a @ b`. The last two axes are matrices, and those before them broadcast. A vector is a
 * row on the left and a column on the right, and the result lacks that axis. `options` may be null,
 * here and below.
 */
NDCL_API ndcl_status ndcl_matmul(ndcl_stream *stream, ndcl_array destination, ndcl_array a,
                                 ndcl_array b, const ndcl_matmul_options *options);

/**
 * `c = alpha * (a @ b) + beta * c`, with the shapes of ndcl_matmul. `alpha` and `beta` are scalars,
 * such as ndcl_real(0.5). If `alpha` is zero the factors are not read. If `beta` is zero `c` is not
 * read, and may be ndcl_new(&result).
 */
NDCL_API ndcl_status ndcl_gemm(ndcl_stream *stream, ndcl_array c, ndcl_array alpha, ndcl_array a,
                               ndcl_array b, ndcl_array beta, const ndcl_matmul_options *options);

/** ndcl_gemm, where `b` must be a vector. */
NDCL_API ndcl_status ndcl_gemv(ndcl_stream *stream, ndcl_array c, ndcl_array alpha, ndcl_array a,
                               ndcl_array b, ndcl_array beta, const ndcl_matmul_options *options);

/** ndcl_matmul, where both must be vectors. With `conjugate_a` it is NumPy's `vdot`. */
NDCL_API ndcl_status ndcl_dot(ndcl_stream *stream, ndcl_array destination, ndcl_array a,
                              ndcl_array b, const ndcl_matmul_options *options);

/** The type and shape that ndcl_matmul would give. It takes host arrays too, and reads neither. */
NDCL_API ndcl_status ndcl_describe_matmul(ndcl_array a, ndcl_array b, ndcl_type *type,
                                          ndcl_shape *shape);

#ifdef __cplusplus
}
#endif

#endif
