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
