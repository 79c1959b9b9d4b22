// Each family of kernels, checked against the host.
#pragma once

#include "cli/doctor/report.h"

#include <ndcl.h>

void examine_kernels(report *to, ndcl_device *device);

// `options` are those that opened the device.
void examine_clblast(report *to, ndcl_device *device, ndcl_open_options options);
