// Writing a program's text: the files of cl/, and the definitions that specialise them.
#pragma once

#include "base/os.h"
#include "base/traits.h"
#include "program/kernels.h"

typedef struct {
    FILE *out;
    blob text;
} text_buffer;

// The buffer must not move until it is ended. The caller frees the text.
ndcl_status begin_text(text_buffer *buffer);
ndcl_status end_text(text_buffer *buffer, char **text);

// The names are separated by spaces. One that names no file makes the program fail to build.
void write_files(FILE *out, const char *names);

void define_text(FILE *out, const char *name, const char *value);
void define_number(FILE *out, const char *name, int value);

// Defines NAME, and a macro for each of the sizes.
void define_name_and_sizes(FILE *out, const char *name, kernel_sizes sizes);

// What every program begins with.
void write_common(FILE *out, bool wide, const device_traits *traits);

// The type's class, as cl/common/common.cl names it.
const char *class_macro(int type);

// Writes a function that converts one element.
void write_conversion(FILE *out, const char *name, int from, int to);

void write_typedef(FILE *out, const char *name, int type);

// The types of a program that only moves elements of some width.
void write_move_types(FILE *out, signature id);
