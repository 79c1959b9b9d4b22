// What a declared kernel tells the host.
#ifndef NDCL_CL_DECLARED_PARAMETERS_H
#define NDCL_CL_DECLARED_PARAMETERS_H

#include "cl/common/parameters.h"

// The first index that a checked kernel found out of bounds.
typedef struct {
    uint32_t culprit; // The parameter's number, from 1.
    int32_t axis;
    int64_t index;
    uint64_t sink[2]; // Stands in for each element that is out of bounds.
} bounds_report;

#endif
