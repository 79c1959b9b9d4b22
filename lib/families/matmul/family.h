// Matrix products by our own kernels. clblast/ has CLBlast's, which are a family of their own.
#pragma once

#include "base/types.h"
#include "cl/matmul/parameters.h"
#include "families/table.h"

// A CPU has one size of tile. The last is for f16, on a GPU that multiplies that.
enum {
    MATMUL_TILED,
    MATMUL_MEDIUM_TILES,
    MATMUL_SMALL_TILES,
    MATMUL_SUMS,
    MATMUL_MERGE,
    MATMUL_HALVES
};

// Whose program a product's ranks call for. All but the first are CLBlast's.
typedef enum { OWN_KERNELS, BLAS_GEMM, BLAS_GEMV, BLAS_DOT, BLAS_ROUTINES } blas_routine;

static inline signature matmul_signature(blas_routine routine, int type)
{
    return (signature){routine == OWN_KERNELS ? &matmul_family : &clblast_family,
                       .operation = (uint8_t)routine, .type = (uint8_t)type};
}

bool uses_tensor_cores(int type, int kernel, const device_traits *traits);

// These serve both families.
void list_product_rows(blas_routine routine);
signature_name spell_product(signature id);
