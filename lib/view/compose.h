// Taking one view of an array through another.
#pragma once

#include "view/array.h"

// Whether the two have the same shape, strides, offset and width of element.
bool same_layout(const ndcl_array *a, const ndcl_array *b);

// `view` was made from a row-major array of the shape of `*array`, and lies within it. Makes
// `*array` the same view of itself. Returns false if no strides can describe that, as when `view`
// merges axes that are apart in `*array`.
bool compose_views(ndcl_array *array, const ndcl_array *view);
