// The parts of a program's text that follow from a declaration, whatever the kernel's family.
#ifndef NDCL_SOURCE_USER_TEXT_H
#define NDCL_SOURCE_USER_TEXT_H

#include "base/traits.h"
#include "source/definition.h"

#include <stdio.h>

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

// Statements that give each parameter its name, from `ndcl_values *ndcl_in`, and run a part.
void write_statements(FILE *out, signature id, kernel_part part);

#endif
