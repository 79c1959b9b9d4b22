// The sizes of a copy that can be tuned.
#pragma once

#include "program/tuning.h"

enum {
    COPY_ROW_GROUP,
    // A tile's elements along the source's runs and along the target's, if it moves packs,
    COPY_TILE_READS,
    COPY_TILE_WRITES,
    // and if it moves one element at a time.
    COPY_ODD_TILE_READS,
    COPY_ODD_TILE_WRITES,
    COPY_BOX_BYTES, // For each work-item.
    COPY_STAGE_KIB, // CPU: each of a copy's two stages,
    COPY_STRIP_KIB, // and the one of a copy by strips.
};

extern const family_tuning copy_tuning;

// Elements in one access of a tile that moves packs. Zero if there is no such tile.
int tile_pack(int width);
