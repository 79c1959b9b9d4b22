// Users' reductions: the built-in kernels, over values that a body computes. Searches share all
// this.
#pragma once

#include "declared/family.h"
#include "families/reduce/family.h"

kernel_sizes size_map_reduce(signature id, int kernel, const device_traits *traits);
kernel_list list_map_reduce_kernels(signature id, const device_traits *traits);
void write_reducing_skeleton(FILE *out, signature id, const device_traits *traits);

// The same, with a writer in place of write_reduction_types.
void write_skeleton_with(FILE *out, signature id, const device_traits *traits,
                         void (*write_types)(FILE *out, signature id));

// Ends a function that returns the value of a user's expression.
void write_return(FILE *out, signature id, kernel_part expression);

ndcl_status check_reduction(ndcl_kernel *kernel);

// Checks the parameters after the result.
ndcl_status check_reduced_inputs(const ndcl_kernel *kernel);
