// Reductions and searches along axes, with the built-in operators.
#pragma once

#include "cl/reduce/parameters.h"
#include "families/reduce/operators.h"
#include "families/table.h"
#include "program/text.h"

// A name that ends in PACKS reads several elements in each access. A CPU has only REDUCE_ALONG and
// REDUCE_MERGE, and only built-in operators have the last.
enum {
    REDUCE_ALONG,
    REDUCE_ALONG_PACKS,
    REDUCE_ACROSS,
    REDUCE_ACROSS_PACKS,
    REDUCE_MERGE,
    REDUCE_SHORT,
    REDUCE_INTERLEAVED
};

// In a pack of narrow elements that belong to different outputs.
enum { ACROSS_BYTES = 8 };

static inline signature reduce_signature(int operation, int type)
{
    return (signature){&reduce_family, .operation = (uint8_t)served_by(operation, type),
                       .type = (uint8_t)type};
}

// Whether the program sums a chunk in 32 bits, as it may for narrow integers.
bool sums_in_ints(signature id);

// Whether it reads reduced rows in vectors even where they are not aligned.
bool takes_ragged_rows(signature id);

// The rest serves the other families that have an operator too.

// For an input whose elements are `width` bytes wide.
kernel_sizes size_reduction(signature id, int kernel, int width, const device_traits *traits);

// The files of each GPU kernel.
const char *reduction_files(int kernel);

// The types, conversions and macros that cl/reduce/operators.cl needs.
void write_reduction_types(FILE *out, signature id);

// The same without input_t and its conversions, for elements that are of no ndcl_type.
void write_operator_types(FILE *out, signature id);

signature_name spell_with_operator(signature id);
void list_reduction_needs(signature id, signature_list *needed);
bool reduces_in_fp64(signature id);
