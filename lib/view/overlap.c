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

static int64_t greatest_divisor(int64_t a, int64_t b)
{
    while (b) {
        const int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static int64_t common_divisor(int64_t divisor, const ndcl_array *array)
{
    for (int axis = 0; axis < array->rank; axis++) {
        if (array->shape[axis] > 1)
            divisor = greatest_divisor(divisor, magnitude(array->strides[axis]));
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

// Two views meet if steps up from the start of one, and down from the end of the other, can close
// the gap between those two places.
typedef struct {
    int64_t length, most;   // Of one step, and how many may be taken.
    int64_t reach, divisor; // Of these steps and all shorter ones together.
} step_size;

typedef struct {
    int count;
    step_size sizes[2 * NDCL_MAX_RANK + 2]; // From the longest, and then one of zeros.
    int64_t tries_left;
} gap_search;

static void add_steps(gap_search *search, int64_t length, int64_t most)
{
    if (!length || !most) return;
    int place = 0;
    while (search->sizes[place].length > length)
        place++;
    if (search->sizes[place].length != length) {
        for (int i = search->count++; i > place; i--)
            search->sizes[i] = search->sizes[i - 1];
        search->sizes[place] = (step_size){.length = length};
    }
    search->sizes[place].most += most;
}

// Lengths are counted in the narrower elements, of which one of these spans `parts`.
static void add_view(gap_search *search, const ndcl_array *view, int64_t parts)
{
    add_steps(search, 1, parts - 1);
    for (int axis = 0; axis < view->rank; axis++)
        add_steps(search, magnitude(view->strides[axis]) * parts, view->shape[axis] - 1);
}

// NOLINTNEXTLINE(misc-no-recursion): it goes one level deeper for each size of step.
static bool closes_gap(gap_search *search, const step_size *size, int64_t gap)
{
    if (gap == 0) return true;
    if (gap > size->reach || gap % size->divisor) return false;

    const int64_t least = divide_up(larger(gap - size[1].reach, 0), size->length);
    for (int64_t taken = smaller(size->most, gap / size->length);
         taken >= least && search->tries_left-- > 0; taken--) {
        if (closes_gap(search, size + 1, gap - taken * size->length)) return true;
    }
    return false;
}

bool must_overlap(const ndcl_array *a, const ndcl_array *b)
{
    if (!may_overlap(a, b)) return false;

    const int64_t unit = smaller(element_width(a), element_width(b));
    const int64_t parts_of_a = element_width(a) / unit, parts_of_b = element_width(b) / unit;
    gap_search search = {.tries_left = 1 << 22};
    add_view(&search, a, parts_of_a);
    add_view(&search, b, parts_of_b);
    for (int i = search.count - 1; i >= 0; i--) {
        step_size *size = &search.sizes[i];
        size->reach = size->length * size->most + size[1].reach;
        size->divisor = greatest_divisor(size->length, size[1].divisor);
    }
    const int64_t gap = (extent_of(b).last + 1) * parts_of_b - 1 - extent_of(a).first * parts_of_a;
    return closes_gap(&search, search.sizes, gap);
}
