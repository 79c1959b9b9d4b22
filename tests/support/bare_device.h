// The default device with a context and nothing else, for tests below the runtime's surface.
#ifndef NDCL_TESTS_BARE_DEVICE_H
#define NDCL_TESTS_BARE_DEVICE_H

#include "device/compiler.h"

// It lasts as long as the process.
const compiler *bare_device(void);

#endif
