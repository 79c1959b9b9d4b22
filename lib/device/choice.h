// Which device a selector means.
#pragma once

#include <ndcl.h>

// Gives the index of the best of the devices that match. `selector` is as NDCL_DEVICE; null or
// empty matches all. A failure's message lists the devices.
ndcl_status select_device(const ndcl_device_info *devices, int count, const char *selector,
                          int *index);
