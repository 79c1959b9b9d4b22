// The name of a program: what it does and to which types, never to which shape.
#pragma once

#include <ndcl_kernel.h>

typedef struct program_family program_family;

enum { MAX_GENERICS = 4 };

// Unused fields are zero and there is no padding, so signatures compare and hash as bytes.
typedef struct {
    const program_family *family;
    const ndcl_kernel *kernel;   // If the program is made from a declaration,
    uint8_t bound[MAX_GENERICS]; // and then its generic types.
    uint8_t operation;           // Its meaning is the family's.
    uint8_t width;               // Bytes per element, for a program that only moves them.
    uint8_t type;                // The input's ndcl_type, for the others.
    uint8_t target;              // The ndcl_type of the output, if that is part of the name.
    bool wide; // Indices have 64 bits. CPU-shaped kernels always do, and leave this clear.
    uint8_t padding[3];
    uint32_t length; // Only where an application asks for a program for one length.
} signature;

typedef struct {
    char text[80];
} signature_name;

// Such as "copy.w4", "cast.f32.i16", "reduce.sum.f32.wide" or "map.mix.0123456789abcdef.f32".
signature_name name_signature(signature id);

// Adds a word to a name, after a dot unless it is the first.
void append_word(signature_name *name, const char *word);

// The usual names: "reverse.w4", and "reduce.sum.f32".
signature_name spell_by_width(signature id);
signature_name spell_by_type(signature id, const char *operation);

// Bytes in an element of the input, for a program that is not made from a declaration.
int input_width(signature id);

// The usual needs_fp64: whether the input's or the output's type does.
bool names_fp64(signature id);
