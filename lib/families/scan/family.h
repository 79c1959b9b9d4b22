// Running sums, products, minima and maxima along an axis.
#pragma once

#include "cl/scan/parameters.h"
#include "families/reduce/family.h"

enum { SCAN_TILED, SCAN_TILED_PACKS, SCAN_LINES }; // A CPU has only the first.

static inline signature scan_signature(ndcl_reduction reduction, int type)
{
    return (signature){&scan_family, .operation = (uint8_t)reduction, .type = (uint8_t)type};
}
