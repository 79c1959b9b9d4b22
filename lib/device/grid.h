// Work-groups: whether a device can run those of a kernel, and how many at once.
#pragma once

#include "device/discovery.h"
#include "program/kernels.h"

// Only a raw kernel can fail these. Drivers refuse such a one late and obscurely, or abort.
ndcl_status check_group_size(const physical_device *device, const kernel_spec *spec);
ndcl_status check_local_memory(const physical_device *device, const kernel_spec *spec,
                               cl_kernel kernel);

// How many of a kernel's `groups` one launch may take. A raw kernel's body sees its grid, so that
// is never split.
int64_t groups_at_once(const physical_device *device, const kernel_spec *spec, int64_t groups);
