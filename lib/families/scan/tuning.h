// The sizes of a scan that can be tuned.
#pragma once

#include "program/tuning.h"

enum {
    SCAN_GROUP,
    SCAN_ITEM_ELEMENTS, // A work-item's share of a tile, if a state has 4 bytes or fewer.
    SCAN_STRIP_BYTES,   // The narrowest strip of columns.
    SCAN_OWN_COLUMNS,   // From this many on, each short column has a work-item to itself.
    SCAN_UNIT_CHUNKS,   // That each compute unit gets, if there are few lines.
    SCAN_TILE_KIB,      // CPU.
};

extern const family_tuning scan_tuning;
