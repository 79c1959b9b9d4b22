#include "view/overlap.h"

#include "base/integers.h"
#include "view/array.h"

// Settles row-major arrays and their slices in one pass.
static bool nests_in_order(const ndcl_array *array)
{
    int64_t inner_span = 0;
    for (int axis = array->rank - 1; axis >= 0; axis--) {
        const int64_t stride = magnitude(array->strides[axis]);
        if (array->shape[axis] > 1 && stride <= inner_span) return false;
        inner_span += stride * (array->shape[axis] - 1);
    }
    return true;
}

// Elements are distinct if each axis steps past all that the axes with smaller strides span.
bool may_overlap_itself(const ndcl_array *array)
{
    if (element_count(array) == 0 || nests_in_order(array)) return false;

    for (int axis = 0; axis < array->rank; axis++) {
        if (array->shape[axis] == 1) continue;

        const int64_t stride = magnitude(array->strides[axis]);
        int64_t inner_span = 0;
        for (int other = 0; other < array->rank; other++) {
            const int64_t step = magnitude(array->strides[other]);
            if (other != axis && step <= stride) inner_span += step * (array->shape[other] - 1);
        }
        if (stride <= inner_span) return true;
    }
    return false;
}

static int64_t common_divisor(int64_t divisor, const ndcl_array *array)
{
    for (int axis = 0; axis < array->rank; axis++) {
        for (int64_t other = array->shape[axis] > 1 ? magnitude(array->strides[axis]) : 0; other;) {
            const int64_t rest = divisor % other;
            divisor = other;
            other = rest;
        }
    }
    return divisor;
}

// As a[::2] and a[1::2] do, or two channels of one image.
static bool interleave(const ndcl_array *a, const ndcl_array *b)
{
    if (a->offset == b->offset || element_width(a) != element_width(b)) return false;
    const int64_t step = common_divisor(common_divisor(0, a), b);
    return step > 1 && (a->offset - b->offset) % step != 0;
}

bool may_overlap(const ndcl_array *a, const ndcl_array *b)
{
    if (element_count(a) == 0 || element_count(b) == 0) return false;

    const extent of_a = extent_of(a), of_b = extent_of(b);
    return of_a.first * element_width(a) < (of_b.last + 1) * element_width(b) &&
           of_b.first * element_width(b) < (of_a.last + 1) * element_width(a) && !interleave(a, b);
}
