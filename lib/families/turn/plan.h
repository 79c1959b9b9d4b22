// Planning a transposition or a quarter turn of square matrices in place.
#pragma once

#include "families/turn/family.h"
#include "program/launch.h"

// Plans the copy of `image` onto `array`, in one buffer. Returns false unless `image` is `array`
// with two axes of one length exchanged, and either or both of them perhaps flipped.
bool plan_turn(launch_plan *plan, const ndcl_array *array, const ndcl_array *image,
               const device_traits *traits);
