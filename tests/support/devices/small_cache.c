#include "support/devices/small_cache.h"

#include "support/devices/inside.h"
#include "support/devices/variants.h"

static int64_t real_bytes;

int shrink_cache(void **state)
{
    (void)state;
    device_traits *traits = &device_behind(variant_device(CPU_KERNELS))->physical.traits;
    real_bytes = traits->cache_bytes;
    traits->cache_bytes = 1024;
    return 0;
}

int restore_cache(void **state)
{
    (void)state;
    device_behind(variant_device(CPU_KERNELS))->physical.traits.cache_bytes = real_bytes;
    return 0;
}
