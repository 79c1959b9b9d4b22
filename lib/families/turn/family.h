// Transposing and turning square matrices in place.
#pragma once

#include "base/types.h"
#include "cl/turn/parameters.h"
#include "families/table.h"

enum { TURN_ELEMENTS, TURN_PACKS, TURN_SWEEP, TURN_BLOCKS }; // A CPU has only the first.

static inline signature turn_signature(int type)
{
    return (signature){&turn_family, .width = (uint8_t)describe_type(type)->width};
}
