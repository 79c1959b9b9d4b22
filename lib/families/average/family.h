// Weighted means: the kernels of users' reductions, with an operator that keeps two totals.
#pragma once

#include "families/map_reduce/family.h"

// The kernel's arguments.
enum { AVERAGE_MEAN, AVERAGE_SOURCE, AVERAGE_WEIGHTS, AVERAGE_SKIPS_NAN };

// Whether a program reads such a source as it is, and computes in `working`.
bool has_average(int source, int working);

signature average_signature(int source, int working);
