// The sizes of a matrix product that can be tuned.
#pragma once

#include "program/tuning.h"

enum {
    MATMUL_TOTALS,           // A work-item keeps a square of them, with this side.
    MATMUL_SLAB_TERMS,       // Where that side is 8,
    MATMUL_SMALL_SLAB_TERMS, // and where it is 4.
    MATMUL_SLABS,            // That local memory holds, for all but the smallest tiles.
    MATMUL_SUM_ITEMS,        // Work-items that share one sum, where there are no tiles.
    MATMUL_SLABS_KIB,        // CPU: two slabs and their totals.
};

extern const family_tuning matmul_tuning;
