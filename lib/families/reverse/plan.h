// Planning the reversal of an array in place.
#pragma once

#include "families/reverse/family.h"
#include "program/launch.h"

// Whether two views of one buffer differ only in the direction of some axes, or of none.
bool is_mirror_image(const ndcl_array *array, const ndcl_array *mirror);

// Swaps the elements of `array` with those of its mirror image.
void plan_reverse(launch_plan *plan, const ndcl_array *array, const ndcl_array *mirror,
                  const device_traits *traits);
