// The kernels of each family, and the sizes that their text and the planner must agree on.
#ifndef NDCL_SOURCE_KERNELS_H
#define NDCL_SOURCE_KERNELS_H

#include "base/traits.h"
#include "source/signature.h"

// A CPU-shaped program has only COPY_ROWS to COPY_STRIPS, REVERSE_ELEMENTS, or REDUCE_ALONG and
// REDUCE_MERGE. A name that ends in PACKS moves several elements in each access.
enum {
    COPY_ROWS,
    COPY_TILED,
    COPY_TILED_PACKS,
    COPY_PACKED,
    COPY_PACKED_PACKS,
    COPY_GENERAL,
    COPY_PLANES
};
enum { COPY_STAGED = COPY_ROWS + 1, COPY_STRIPS };
enum { REVERSE_ELEMENTS, REVERSE_PACKS, REVERSE_ROWS };
enum { TURN_ELEMENTS, TURN_PACKS }; // A CPU-shaped program has only the first.
enum {
    REDUCE_ALONG,
    REDUCE_ALONG_PACKS,
    REDUCE_ACROSS,
    REDUCE_ACROSS_PACKS,
    REDUCE_MERGE,
    REDUCE_SHORT
};
enum { SCAN_TILED, SCAN_TILED_PACKS, SCAN_LINES }; // A CPU has only the first.
enum { MAP_ROWS, MAP_TILES, MAP_LINE };            // A CPU has only the first.

enum { MATMUL_TILED, MATMUL_SMALL_TILES, MATMUL_SUMS, MATMUL_MERGE }; // A CPU has no small tiles.

typedef struct {
    int pack;    // Elements in one access. Zero where the program lacks this kernel.
    int group;   // Work-items in a group.
    int depth;   // Accesses that a work-item has in flight.
    int side[2]; // Of a tile, indexed by TARGET and SOURCE.
    int volume;  // Elements in a box, or lanes of a CPU's reduction.
    int outputs; // Totals that a work-item of a reduction keeps.
    bool uses_tensor_cores;
} kernel_sizes;

kernel_sizes size_gpu_kernel(signature id, int kernel, const device_traits *traits);
kernel_sizes size_cpu_kernel(signature id, int kernel, const device_traits *traits);
kernel_sizes size_matmul_kernel(signature id, int kernel, const device_traits *traits);

static inline kernel_sizes size_kernel(signature id, int kernel, const device_traits *traits)
{
    if (id.family == FAMILY_MATMUL) return size_matmul_kernel(id, kernel, traits);
    return traits->shape == SHAPE_GPU ? size_gpu_kernel(id, kernel, traits)
                                      : size_cpu_kernel(id, kernel, traits);
}

// The widths of the elements that a map holds for each step, in memory and in registers.
typedef struct {
    int widest, total;
} map_widths;

map_widths measure_map(signature id);

// Room for a box of this volume, with its padding.
static inline int box_room(int volume)
{
    return volume + volume / 4;
}

#endif
