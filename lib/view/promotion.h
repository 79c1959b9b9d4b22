// The type in which several arrays and scalars meet, by NumPy 2's rules. Their types must be valid.
#ifndef NDCL_VIEW_PROMOTION_H
#define NDCL_VIEW_PROMOTION_H

#include <ndcl.h>

static inline bool is_weak(const ndcl_array *value)
{
    return value->kind == NDCL_KIND_SCALAR && value->flags & NDCL_FLAG_WEAK;
}

int common_type(const ndcl_array *values, int count);

// The type in which a valid function computes on these inputs, or NDCL_NO_TYPE if it refuses them.
int choose_computing_type(int function, const ndcl_array *inputs);

#endif
