// A convolution, once its arguments are checked, and the two ways to compute it.
#pragma once

#include "call/call.h"
#include "families/convolve/family.h"

// The operands have the target's type and rank. Along an axis that is not convolved, each has the
// target's length or 1. Along one that is, both are longer than 1.
typedef struct {
    operand target, input[2];
    bool conjugates[2];
    axis_set axes;
    int64_t start[NDCL_MAX_RANK]; // Of the target, within the full convolution.
} convolution;

// The multiplications that each takes, or for transforms as many as would take as long.
double cost_directly(const convolution *job);
double cost_by_transforms(const convolution *job);

// For at most MOST_CONVOLVED axes. No input may overlap the target.
ndcl_status convolve_directly(op_call *call, const convolution *job);

// For floats and complex numbers.
ndcl_status convolve_by_transforms(op_call *call, const convolution *job);
