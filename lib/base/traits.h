// All that the planner and the kernels' text may know of a device.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum { SHAPE_GPU, SHAPE_CPU } kernel_shape;

typedef struct {
    kernel_shape shape;
    bool always_wide; // Use 64-bit indices whatever the array's size.
    bool has_fp64;
    bool has_blas;          // CLBlast's programs can be served from our cache.
    bool picks_parameters;  // Its compiler cannot index a kernel's parameters where they lie.
    bool needs_copies;      // Its compiler crashes unless a kernel works on copies of those.
    bool overlooks_copies;  // Its compiler drops stores that only a struct's copy reads.
    bool lacks_integer_mad; // A 32-bit product and its sum take an instruction each.
    bool is_hopper;         // NVIDIA's compute capability 9, whose tensor cores multiply f64.
    bool multiplies_halves; // It has the tensor cores and copies of NVIDIA's capability 8.
    bool has_byte_dots;     // One instruction of its PTX, dp4a, sums four products of bytes.
    int group_size;         // Work-items per group of a GPU-shaped kernel: 64, 128 or 256.
    int wave_size;          // Work-items that run in step.
    int compute_units;      // Each runs whole work-groups, and has local memory of its own.
    int64_t max_items;      // In one launch, past which a grid is split. Zero for no limit.
    int64_t local_bytes;
    int64_t cache_bytes;             // Of the last level.
    const struct tuned_sizes *tuned; // Null if all sizes are the usual ones: program/tuning.h.
} device_traits;
