// Work-groups: whether a device can run those of a kernel, and a grid of them.
#ifndef NDCL_DEVICE_GRID_H
#define NDCL_DEVICE_GRID_H

#include "cl/parameters.h"
#include "device/discovery.h"
#include "source/program_text.h"

// Only a raw kernel can fail these. Drivers refuse such a one late and obscurely, or abort.
ndcl_status check_group_size(const physical_device *device, const kernel_spec *spec);
ndcl_status check_local_memory(const physical_device *device, const kernel_spec *spec,
                               cl_kernel kernel);

// How many of a kernel's `groups` one launch may take. A raw kernel's body sees its grid, so that
// is never split.
int64_t groups_at_once(const physical_device *device, const kernel_spec *spec, int64_t groups);

// Only a raw kernel looks past the first count of groups. `first_group` continues a split grid.
cl_int enqueue_groups(cl_command_queue queue, cl_kernel kernel, const kernel_spec *spec,
                      const int64_t groups[GRID_AXES], int64_t first_group);

#endif
