// CLBlast, as a source of programs and of plans for launching their kernels.
//
// The library is loaded at the first of these calls, since that takes longer than loading one of
// our programs. All are thread-safe. A device must have BLAS among its traits.
#pragma once

#include "device/compiler.h"
#include "device/stand_in/stand_in.h"
#include "families/matmul/clblast/plan.h"

// Fails if the library is missing, or lacks a function.
ndcl_status load_clblast(void);

// As a family's `assemble`.
ndcl_status assemble_blas_program(const physical_device *device, signature id, char **text);

// The launches that make this product. Their buffers are numbered as the call's operands are.
ndcl_status record_blas_call(const physical_device *device, const blas_call *call,
                             recording *launches);

// Once this succeeds on a program built from text, no planned call compiles anything.
ndcl_status finish_blas_program(const compiler *driver, signature id, cl_program handle);

// Replaces parameters of one of CLBlast's kernels, given as "Xgemm MWG=64 NWG=64 ...". All of that
// kernel's must be there. It must come before the device's first product of that type.
ndcl_status tune_blas(const physical_device *device, int type, const char *parameters);
