// The kernels of a program: their sizes, and how they are launched.
#pragma once

#include "base/traits.h"
#include "program/signature.h"

// What a kernel's text and its planner must agree on. The text has each as a macro: see
// define_name_and_sizes in program/text.h.
typedef struct {
    int pack;    // Elements in one access. Zero where the program lacks this kernel.
    int group;   // GPU: work-items in a group.
    int depth;   // Accesses that a work-item has in flight.
    int side[2]; // Of a tile, indexed by TARGET and SOURCE.
    int volume;  // Elements that the kernel holds at once, as in a box or a stage.
    int outputs; // Totals that a work-item of a reduction keeps.
} kernel_sizes;

#define NO_KERNEL ((kernel_sizes){0})

// A small group frees its place sooner and waits for fewer at a barrier. A large one spreads the
// cost of setting up a tile.
static inline int small_group(const device_traits *traits)
{
    return traits->group_size < 128 ? traits->group_size : 128;
}

// Beside its arguments, a declared kernel may have a report of bounds and partial results.
enum { MAX_KERNELS = 16, MAX_KERNEL_BUFFERS = NDCL_MAX_PARAMETERS + 2 };

// OpenCL promises no more for all of a kernel's arguments.
enum { MAX_ARGUMENT_BYTES = 1024 };

// A kernel takes some buffers and then one struct. Given a zeroed struct it touches at most the
// first IDLE_BUFFER_BYTES of each buffer, on any grid.
typedef struct {
    const char *name; // Null where the program lacks this kernel.
    int buffers;
    size_t parameter_bytes;
    size_t argument_bytes; // Of a second struct, for a kernel that is made from a declaration.
    size_t group_size;
    size_t outer_group[2]; // Along the second and third axes, if the grid has them.
    bool small_grid;       // The planner never asks for more than SMALL_GRID work-items.
} kernel_spec;

enum { IDLE_BUFFER_BYTES = 1 << 16, SMALL_GRID = 1 << 15 };

// Indexed by the family's own numbers for its kernels.
typedef struct {
    kernel_spec kernel[MAX_KERNELS];
} kernel_list;
