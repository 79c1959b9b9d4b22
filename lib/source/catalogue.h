// The list of all built-in programs, derived from the tables of types and operators.
#ifndef NDCL_SOURCE_CATALOGUE_H
#define NDCL_SOURCE_CATALOGUE_H

#include "base/traits.h"
#include "source/signature.h"

// An operation on one input type, and the program that serves it. Rows may share a program.
typedef struct {
    const char *family;    // "copy", "cast", "reverse", "reduce" and so on.
    const char *operation; // The operator's name, such as "sum", or else the family's.
    ndcl_type type;
    signature id;   // Never wide.
    signature cast; // That the operation needs as well on this type, if its `target` is set.
} catalogue_row;

// Fills row `index`, which counts from 0. Returns false past the last.
bool read_catalogue(int index, catalogue_row *row);

// The inverse of name_signature.
bool parse_signature(const char *name, signature *id);

enum { MAX_NEEDED = 24 };

// Every program that calls served by `id` may load on this device, whatever their shapes, strides
// and overlap, `id` among them. Whether `id` is wide makes no difference. Returns how many.
int list_needed(signature id, const device_traits *traits, signature needed[MAX_NEEDED]);

bool needs_fp64(signature id);

#endif
