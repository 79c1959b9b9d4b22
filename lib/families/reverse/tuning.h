// The sizes of a reverse that can be tuned.
#pragma once

#include "program/tuning.h"

enum {
    REVERSE_GROUP,
    REVERSE_DEPTH,        // Pairs of vectors that a work-item swaps.
    REVERSE_THREAD_ITEMS, // CPU: work-items for each thread.
};

extern const family_tuning reverse_tuning;
