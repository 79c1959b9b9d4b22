// Running sums, products, minima and maxima along an axis.
#ifndef NDCL_SCAN_FAMILY_H
#define NDCL_SCAN_FAMILY_H

#include "cl/scan/parameters.h"
#include "families/reduce/family.h"

enum { SCAN_TILED, SCAN_TILED_PACKS, SCAN_LINES }; // A CPU has only the first.

static inline signature scan_signature(ndcl_reduction reduction, int type)
{
    return (signature){&scan_family, .operation = (uint8_t)reduction, .type = (uint8_t)type};
}

#endif
