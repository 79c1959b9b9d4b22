// Moves that no view describes: pads, triangles, a turn for each image, and uneven repeats.
#pragma once

#include "cl/arrange/parameters.h"
#include "families/copy/family.h"

// A signature's operation, and the number of its program's only kernel.
typedef enum { ARRANGE_PAD, ARRANGE_TRIANGLE, ARRANGE_ORIENT, ARRANGE_REPEAT } arrangement;

// Such as arrange.pad.w4.
static inline signature arrange_signature(arrangement operation, int type)
{
    return (signature){&arrange_family, .operation = (uint8_t)operation,
                       .width = (uint8_t)describe_type(type)->width};
}
