// For a family whose programs are made of files from cl/, with a few definitions between them.
#pragma once

#include "program/family.h"
#include "program/text.h"

// No name in a program begins another, or Oclgrind counts the local memory of both as the first's.
typedef struct {
    const char *name;
    const char *files;      // Separated by spaces. Null if the kernel before has them.
    size_t parameter_bytes; // Only if it is not the family's usual.
} kernel_source;

// A program is its parameters, its types, the shared files, and then each kernel's own files.
typedef struct {
    const char *shared;
    kernel_source kernels[MAX_KERNELS];
} shape_files;

typedef struct family_files {
    int buffers;            // That each kernel takes.
    const char *parameters; // Its parameters.h, after any that it builds on. May be null.
    size_t parameter_bytes; // Of the struct that its kernels usually take.
    bool may_use_fp64;      // Where the device has it. The text then has HAS_FP64, as 1 or 0.
    void (*write_types)(FILE *out, signature id);
    // Defines what a kernel's files take beside its name and sizes. May be null.
    void (*write_settings)(FILE *out, signature id, int kernel, const device_traits *traits);
    shape_files on[2]; // Indexed by kernel_shape.
} family_files;

// For write_settings: PACK_BYTES, the size of a pack of the input, as the literal that BITS takes.
void define_pack_bytes(FILE *out, signature id, int kernel, const device_traits *traits);

kernel_list list_kernels_in_files(signature id, const device_traits *traits);
ndcl_status assemble_from_files(signature id, const device_traits *traits, char **text);

// The members of such a family's descriptor that follow from its files.
#define FROM_FILES(table)                                                                          \
    .files = (table), .list_kernels = list_kernels_in_files, .assemble = assemble_from_files
