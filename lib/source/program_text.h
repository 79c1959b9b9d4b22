// The OpenCL C text of a program, and the kernels in it.
#ifndef NDCL_SOURCE_PROGRAM_TEXT_H
#define NDCL_SOURCE_PROGRAM_TEXT_H

#include "base/traits.h"
#include "source/signature.h"

// Beside its arguments, a declared kernel may have a report of bounds and partial results.
enum { MAX_KERNELS = 8, MAX_KERNEL_BUFFERS = NDCL_MAX_PARAMETERS + 2 };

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
    size_t outer_group[2]; // Along a raw kernel's second and third axes. All others have zeros.
    bool small_grid;       // The planner never asks for more than SMALL_GRID work-items.
} kernel_spec;

enum { IDLE_BUFFER_BYTES = 1 << 16, SMALL_GRID = 1 << 15 };

// Indexed by the family's kernel numbers (kernels.h).
typedef struct {
    kernel_spec kernel[MAX_KERNELS];
} kernel_list;

kernel_list list_kernels(signature id, const device_traits *traits);

// The whole text, which needs no macro from the build options. The caller frees it.
ndcl_status assemble_program(signature id, const device_traits *traits, char **text);

#endif
