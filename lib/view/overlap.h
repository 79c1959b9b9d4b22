// Whether views share elements. A test of what may be can see an overlap that is not there, but
// never misses one.
#pragma once

#include <ndcl.h>

// Exact for views of a plain array. Only hand-made strides and stepped windows can confuse it.
bool may_overlap_itself(const ndcl_array *array);

// For two views of one buffer.
bool may_overlap(const ndcl_array *a, const ndcl_array *b);

// Whether two views of one buffer are proved to share a byte. The search is exact, but gives up
// after some millions of steps.
bool must_overlap(const ndcl_array *a, const ndcl_array *b);
