// The sizes of a map that can be tuned.
#pragma once

#include "program/tuning.h"

enum {
    MAP_GROUP,
    MAP_FLAT_ROWS,    // Packs that a work-item takes, if the map has few arrays.
    MAP_TILE_ITEMS,   // Work-items across a tile.
    MAP_CROWDED_PACK, // Elements in a pack, if the map has many arrays of bytes.
    MAP_PATCH_KIB,    // CPU: a patch of all operands,
    MAP_RUN_BYTES,    // and one operand's part of a row in it.
};

extern const family_tuning map_tuning;
