// Fourier transforms on the host, in long double.
#pragma once

#include "support/arrays/guarded.h"
#include "support/arrays/numbers.h"

// Replaces the row-major `values` of `*shape` by their transform along `axis`, after they are
// cropped or padded to `length`. It does not divide an inverse by the length.
void model_transform(number **values, ndcl_shape *shape, int axis, int64_t length, bool is_inverse);

// Crops or pads the axis, and nothing else.
void model_resize(number **values, ndcl_shape *shape, int axis, int64_t length);

// Makes the first half of each line a real line's whole spectrum, of that length.
void model_mirror(number **values, ndcl_shape *shape, int axis, int64_t length);

// Gives the view parts between -1 and 1, or small integers. Returns them, for the caller to free.
number *fill_with_noise(const specimen *sample);

// The view's L2 distance from `right`, over the norm of that, is below the bound, and nothing else
// in its memory has changed. Returns that error.
double expect_near(const specimen *sample, const number *right, double bound);
