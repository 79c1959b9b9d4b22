// The sizes of a sort that can be tuned.
#pragma once

#include "program/tuning.h"

enum {
    SORT_PASS_DEPTH,       // The most elements that a work-item holds in a radix pass,
    SORT_INDEX_PASS_DEPTH, // in one with indices,
    SORT_TILE_DEPTH,       // and when a group sorts whole lines.
    SORT_INDEX_PACK_BYTES, // That a radix pass with indices writes at once.
    SORT_UNIT_CHUNKS,      // That each compute unit gets of long lines.
    SORT_BUCKET_ELEMENTS,  // CPU: that a long line is split into buckets of.
    SORT_THREAD_ITEMS,     // CPU: work-items for each thread.
};

extern const family_tuning sort_tuning;
