// Reversing an array in place.
#pragma once

#include "base/types.h"
#include "families/table.h"

// A name that ends in PACKS moves several elements in each access. A CPU has only the first.
enum { REVERSE_ELEMENTS, REVERSE_PACKS, REVERSE_ROWS };

static inline signature reverse_signature(int type)
{
    return (signature){&reverse_family, .width = (uint8_t)describe_type(type)->width};
}

// A move in place needs only the copy that transfers its array.
void list_in_place_needs(signature id, signature_list *needed);
