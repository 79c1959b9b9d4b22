// What a kernel needs to know of a type and a direction in order to make keys: see keys.cl.
#ifndef NDCL_CL_SORT_ORDER_H
#define NDCL_CL_SORT_ORDER_H

#ifndef __OPENCL_C_VERSION__
#include "cl/common/parameters.h"
#endif

// Bits are those of a real element, or of each part of a complex one.
typedef struct {
    uint64_t flip;     // Inverted last: a signed integer's sign, and all bits to descend.
    uint64_t infinity; // Of a float. Zero for the other types.
    int32_t is_complex;
    int32_t nan_first;
} key_order;

#endif
