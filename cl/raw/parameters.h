// What the host tells a raw kernel.
#ifndef NDCL_CL_RAW_PARAMETERS_H
#define NDCL_CL_RAW_PARAMETERS_H

#include "cl/common/parameters.h"

// The grid of a raw kernel, before it was rounded up to whole groups.
typedef struct {
    int64_t length[GRID_AXES];
} raw_parameters;

#endif
