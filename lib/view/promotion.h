// The type in which several arrays and scalars meet, by NumPy 2's rules. Their types must be valid.
#pragma once

#include <ndcl.h>

static inline bool is_weak(const ndcl_array *value)
{
    return value->kind == NDCL_KIND_SCALAR && value->flags & NDCL_FLAG_WEAK;
}

int common_type(const ndcl_array *values, int count);

// The same, with an array of `type` among them.
int promote_all(int type, const ndcl_array *values, int count);
