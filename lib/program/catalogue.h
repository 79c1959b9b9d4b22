// The list of all built-in programs, and what each needs beside itself.
#pragma once

#include "base/traits.h"
#include "program/signature.h"

// An operation on one input type, and a program that serves it. Rows may share a program.
typedef struct {
    const char *family;    // The two words that select it in `ndcl precompile --ops`, such as
    const char *operation; // "reduce" and "sum".
    ndcl_type type;
    signature id;   // Never wide.
    signature cast; // That the operation needs as well on this type, if its `target` is set.
} catalogue_row;

enum { MAX_CATALOGUE_ROWS = 8192 };

// For a family's list_rows. The row's `cast` may be set through the result.
catalogue_row *add_row(const char *family, const char *operation, int type, signature id);

// Fills row `index`, which counts from 0. Returns false past the last.
bool read_catalogue(int index, catalogue_row *row);

// The inverse of name_signature.
bool parse_signature(const char *name, signature *id);

// Defines the user's program whose listing stands under the signature `name` in a manifest.
ndcl_status define_listed(const char *name, const char *listing);

enum { MAX_NEEDED = 64 };

typedef struct {
    const device_traits *traits;
    int count;
    signature ids[MAX_NEEDED];
} signature_list;

// For a family's list_needed. Adds the program and its wide twin, unless they are there.
void need(signature_list *list, signature id);

// Every program that calls served by `id` may load on this device, `id` among them. Whether `id` is
// wide makes no difference.
signature_list list_needed(signature id, const device_traits *traits);
