// The parts of a program's text that follow from a declaration, whatever the kernel's family.
#ifndef NDCL_SOURCE_USER_TEXT_H
#define NDCL_SOURCE_USER_TEXT_H

#include "source/definition.h"
#include "source/program_text.h"

#include <stdio.h>

// How one of the family's kernels (kernels.h) is launched.
kernel_spec specify_kernel(signature id, const char *name, int kernel, const device_traits *traits);

// Writes cl/arguments.cl, and cl/argument.cl for each parameter.
void write_arguments(FILE *out, signature id);

// Includes a template once for each parameter, with the macros that cl/argument.cl lists.
void write_for_each_parameter(FILE *out, signature id, const char *files);

// Our part of a program, which sees nothing of the user's but the functions that it declares.
typedef void skeleton_writer(FILE *out, signature id, const device_traits *traits);

// Defines those functions, around the user's texts.
typedef void functions_writer(FILE *out, signature id);

// The skeleton, the generic types and the accessors, the preamble, and then the functions.
ndcl_status assemble_kernel(signature id, const device_traits *traits, skeleton_writer *skeleton,
                            functions_writer *functions, char **text);

// The user's text, under its own name and line numbers.
void write_part(FILE *out, const ndcl_kernel *kernel, kernel_part part);

// Statements that name the parameters from `first` on, whose values are in `ndcl_values *ndcl_in`.
void write_names(FILE *out, const ndcl_kernel *kernel, int first);

// Statements that name all parameters, run a part, and put the outputs back.
void write_statements(FILE *out, signature id, kernel_part part);

#endif
