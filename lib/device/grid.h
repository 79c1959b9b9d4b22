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

// Only a raw kernel looks past the first count of groups.
cl_int enqueue_groups(cl_command_queue queue, cl_kernel kernel, const kernel_spec *spec,
                      const int64_t groups[GRID_AXES]);

#endif
