// Reading, writing and reducing elements at arrays of indices.
#pragma once

#include "cl/index/parameters.h"
#include "families/copy/family.h"

// A signature's operation. An index's type is read at run time, so it is in none.
typedef enum { INDEX_KEYS, INDEX_TAKE, INDEX_PUT, INDEX_SUM, INDEX_MIN, INDEX_MAX } index_operation;

// Each program has one group of these, from the narrowest accesses to the widest. Of a take's, a
// put's or a fold's group, a CPU has only the first.
enum {
    CLEAR_LEDGER,
    MAKE_KEYS,
    CLAIM_SLOTS,

    TAKE_ELEMENTS,
    TAKE_WORDS,
    TAKE_VECTORS,

    PUT_ELEMENTS,
    PUT_WORDS,
    PUT_VECTORS,

    FOLD_ELEMENTS,
    FOLD_PACKS,
};

#define KEYS_SIGNATURE ((signature){&index_family, .operation = INDEX_KEYS})

// The program for an operation other than INDEX_KEYS, on elements of that type.
signature index_signature(index_operation operation, int type);
