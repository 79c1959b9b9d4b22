// The planners of lookups and scatters, which cl/index/parameters.h defines.
#pragma once

#include "families/index/family.h"
#include "program/launch.h"

// A key numbers a slice of an array by where it lies: at `origin + key * step`.
typedef struct {
    int64_t origin, step;
    int64_t span;  // Keys are below it.
    bool is_dense; // Every such key is a slice's.
    int type;      // u32 or u64.
} key_space;

// For slices that are picked along the axes `keyed`.
key_space find_key_space(const ndcl_array *array, axis_set keyed);

// The views have one shape.
typedef struct {
    const ndcl_array *target, *frame, *indices;
    int64_t stride;
    index_range range;
    int strays;
} lookup_problem;

typedef struct {
    launch_plan main;
    launch_plan rest; // If it has any groups, for the columns that do not fill a strip.
} take_plan;

void plan_take(take_plan *plan, const lookup_problem *problem, const device_traits *traits);
void plan_keys(launch_plan *plan, const lookup_problem *problem, const device_traits *traits);

// The last of kernels `first` to `last` whose pack divides `bits`.
int widest_kernel(signature id, int first, int last, int64_t bits, const device_traits *traits);

// The bits that a pack must divide if it is to lie along the first axis, in the target and the
// source alike.
int64_t pack_bits(const layout *all);

// Counts packs in place of elements, in the target and the source.
void count_in_packs(layout *all, int pack);

// The number of groups for so many accesses.
int64_t count_groups(const launch_plan *plan, int64_t accesses, const device_traits *traits);
