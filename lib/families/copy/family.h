// Copying between views, and converting between types on the way.
#pragma once

#include "base/types.h"
#include "cl/copy/parameters.h"
#include "families/table.h"

// A name that ends in PACKS moves several elements in each access.
enum {
    COPY_ROWS,
    COPY_TILED,
    COPY_TILED_PACKS,
    COPY_PACKED,
    COPY_PACKED_PACKS,
    COPY_GENERAL,
    COPY_CHANNELS,
    COPY_RAGGED
};

// A CPU has COPY_ROWS and these.
enum { COPY_STAGED = COPY_ROWS + 1, COPY_STRIPS };

// The program that copies elements of type `from` into elements of type `to`. One that only moves
// bits has a width, and is named copy.w4 and so on. The others are named as cast.f32.i16 is.
static inline signature copy_signature(int from, int to)
{
    if (cast_is_move(from, to))
        return (signature){&copy_family, .width = (uint8_t)describe_type(from)->width};
    return (signature){&copy_family, .type = (uint8_t)from, .target = (uint8_t)to};
}

// Transfers and overlap may both take an array of this type through a temporary one.
static inline void need_copies(signature_list *needed, int type)
{
    need(needed, copy_signature(type, type));
}

kernel_sizes size_copy(signature id, int kernel, const device_traits *traits);
