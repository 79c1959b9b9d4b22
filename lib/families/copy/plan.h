// Choosing the kernel that copies one view to another.
#pragma once

#include "families/copy/family.h"
#include "program/launch.h"

// The views have one shape and do not overlap.
void plan_copy(launch_plan *plan, const ndcl_array *target, const ndcl_array *source,
               const device_traits *traits);
