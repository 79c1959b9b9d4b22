// What a kernel says of its parameters, as in "mix(inout T u, in T a[:], in T x)".
#pragma once

#include "program/signature.h"

enum { MAX_PARAMETERS = NDCL_MAX_PARAMETERS, MAX_NAME = 24 };

typedef struct {
    char text[MAX_NAME + 1];
} identifier;

typedef enum { ROLE_SCALAR, ROLE_IN, ROLE_OUT, ROLE_INOUT, ROLE_INDEX } parameter_role;

// An index that counts through all axes, in row-major order.
enum { FLAT_INDEX = NDCL_MAX_RANK };

typedef struct {
    identifier name;
    char label[MAX_NAME + 20]; // "argument 2 (a)"
    parameter_role role;
    int type;              // NDCL_NO_TYPE if it is generic,
    int generic;           // and then which one.
    int whole_axes;        // Those that the body indexes itself, written ":".
    bool whole_axes_trail; // As in "x[..., :]".
    bool is_mapped;        // It differs from element to element, along the axes that are not whole.
    int index_axis;
    int position; // In the text.
} parameter;

typedef struct {
    identifier name;
    int count;
    int argument_count; // Indices take no argument, and are moved to the end.
    int generic_count;
    identifier generics[MAX_GENERICS];
    parameter parameters[MAX_PARAMETERS];
} kernel_declaration;

ndcl_status parse_declaration(const char *text, kernel_declaration *parsed);

// Puts the place in the declaration around the latest message, and yields the status for it.
ndcl_status blame_declaration(const char *text, int position);

static inline bool is_array(const parameter *declared)
{
    return declared->role != ROLE_SCALAR && declared->role != ROLE_INDEX;
}

static inline bool is_written(const parameter *declared)
{
    return declared->role == ROLE_OUT || declared->role == ROLE_INOUT;
}

// Whether the body sees one element of an array at a time.
static inline bool is_plain(const parameter *declared)
{
    return is_array(declared) && declared->whole_axes == 0;
}
