// Parameters for CLBlast's kernels, where its own are missing or slow. Each is as tune_blas takes.
#ifndef NDCL_DEVICE_CLBLAST_TUNING_H
#define NDCL_DEVICE_CLBLAST_TUNING_H

#include "device/discovery.h"

// Null ends the list.
const char *const *find_tunings(const physical_device *device, int type);

// Fits any GPU, in any type.
extern const char portable_gemm[];

#endif
