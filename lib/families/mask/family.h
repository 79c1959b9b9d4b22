// Selecting and assigning by a mask, and finding the elements that are not zero.
#pragma once

#include "base/types.h"
#include "cl/mask/parameters.h"
#include "families/table.h"

// There are two programs for each width. One makes marks of such elements, and one moves them.
enum { MASK_MARKS, MASK_MOVES };

enum {
    MASK_MARK,
    MASK_ADD_COUNTS,
    MASK_LIST,
    MASK_MOVE_ELEMENTS, // The only move that a CPU has.
    MASK_MOVE_PACKS,
    MASK_TAKE_RUN,
    MASK_PUT_RUN
};

static inline signature mask_signature(int purpose, int type)
{
    return (signature){&mask_family, .operation = (uint8_t)purpose,
                       .width = (uint8_t)describe_type(type)->width};
}
