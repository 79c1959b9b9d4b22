// Distinct elements, and searches of sorted ones.
#pragma once

#include "base/types.h"
#include "cl/sets/parameters.h"
#include "families/table.h"

// Each operation has a program for each width.
typedef enum { SETS_UNIQUE, SETS_SEARCHSORTED, SETS_ISIN, SETS_OPERATIONS } sets_operation;

// The first three are unique's, and the others are in the programs of both searches.
enum { SETS_FIND_HEADS, SETS_COLLECT, SETS_INVERT, SETS_MAKE_TREE, SETS_SEARCH };

static inline signature sets_signature(sets_operation operation, int type)
{
    return (signature){&sets_family, .operation = (uint8_t)operation,
                       .width = (uint8_t)describe_type(type)->width};
}
