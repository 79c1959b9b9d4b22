// A matrix product by our own kernels, which take any type and any strides.
#pragma once

#include "families/matmul/form.h"
#include "program/launch.h"

// Sums that are cut into chunks need room for the chunks' totals, and a launch to merge them.
typedef struct {
    launch_plan multiply;
    int64_t partial_bytes;
    launch_plan merge;
} matmul_plan;

void plan_matmul(matmul_plan *plan, const product_form *job, const device_traits *traits);

// Tensor cores take a product of f16 that suits them, if both its factors lie in aligned lines.
bool suits_halves(const product_form *job, const device_traits *traits);
bool lies_in_lines(const product_form *job, int factor);
