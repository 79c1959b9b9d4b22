// The default device, for tests of how programs reach it.
#pragma once

#include "device/compiler.h"

// Sets the options' size.
ndcl_device *open_with(ndcl_open_options options);

ndcl_counters counters_of(ndcl_device *device);
ndcl_memory_stats memory_of(ndcl_device *device);

// With a context and nothing else. It lasts as long as the process.
const compiler *bare_device(void);
