// The orders in which elements can be put. Kernels follow them through cl/sort/keys.cl.
#ifndef NDCL_SORT_ORDER_H
#define NDCL_SORT_ORDER_H

#include "cl/sort/order.h"

// NaN comes last in the first two, as in NumPy's sorts. The third is the first backwards.
typedef enum { ASCENDING, DESCENDING, DESCENDING_FROM_NAN } sort_direction;

key_order describe_order(int type, sort_direction direction);

#endif
