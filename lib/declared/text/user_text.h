// The parts of a program's text that follow from a declaration, whatever the kernel's family.
#pragma once

#include "declared/parsing/definition.h"
#include "program/text.h"

// How one of the family's kernels is launched.
kernel_spec specify_kernel(signature id, const char *name, int kernel, const device_traits *traits);

// Writes arguments.cl, argument.cl for each parameter, and values.cl, all from cl/declared.
void write_arguments(FILE *out, signature id);

// Includes a template once for each parameter, with the macros that cl/declared/argument.cl lists,
// and PACK_BYTES for `pack` of its elements.
void write_for_each_parameter(FILE *out, signature id, int pack, const char *files);

// The skeleton, the generic types and the accessors, the preamble, and then the functions.
ndcl_status assemble_kernel(signature id, const device_traits *traits, char **text);

// Pieces of that, for a program that joins several kernels.
const char *seen_type_name(int type);
void write_generic(FILE *out, const char *name, int type);
void write_accessors(FILE *out, const ndcl_kernel *kernel);
bool may_use_complex(signature id);
void write_complex_helpers(FILE *out, const device_traits *traits);

// The user's text, under its own name and line numbers.
void write_part(FILE *out, const ndcl_kernel *kernel, kernel_part part);

// Statements that name the parameters from `first` on, whose values are in `ndcl_values *ndcl_in`.
void write_names(FILE *out, const ndcl_kernel *kernel, int first);

// Statements that name all parameters, run a part, and put the outputs back.
void write_statements(FILE *out, signature id, kernel_part part);
