// The default device, opened once for each variant of the kernels.
#pragma once

#include <ndcl.h>

// CPU-shaped kernels always have 64-bit indices. NDCL_TEST_KERNELS=gpu makes the GPU's kernels the
// native ones, and only-gpu also puts them in place of the CPU's.
typedef enum { GPU_KERNELS, CPU_KERNELS, WIDE_GPU_KERNELS, NATIVE_KERNELS } kernel_variant;

// A program takes seconds to compile on a CPU, so a test names the variants that it runs for each
// signature. NDCL_TEST_FULL=1 runs them all.
enum {
    ON_GPU = 1 << GPU_KERNELS,
    ON_CPU = 1 << CPU_KERNELS,
    ON_WIDE = 1 << WIDE_GPU_KERNELS,
    ON_BOTH = ON_GPU | ON_CPU,
    ON_ALL = ON_BOTH | ON_WIDE,
    // A family's sample runs only the signatures that have this, and never on the wide kernels.
    IN_SAMPLE = 1 << NATIVE_KERNELS
};

#define EACH_VARIANT(variant)                                                                      \
    kernel_variant variant = GPU_KERNELS;                                                          \
    (variant) < NATIVE_KERNELS;                                                                    \
    (variant)++

bool is_tested(kernel_variant variant, int chosen);

// A CPU runs the GPU's kernels slowly, so only NDCL_TEST_FULL=1 gives them many millions of
// elements there.
bool takes_large_arrays(kernel_variant variant);

// False for f64 and c128 on a device without fp64.
bool computes_in(kernel_variant variant, ndcl_type type);

ndcl_device *variant_device(kernel_variant variant);
ndcl_device_info variant_info(kernel_variant variant);
uint64_t count_launches(kernel_variant variant);

// Also adds the variant to the story.
ndcl_stream *variant_stream(kernel_variant variant);

// The teardown of a group of tests. It fails a sample that launched nothing.
int close_variants(void **state);
