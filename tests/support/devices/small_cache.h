// Tests of what a CPU does with arrays that are larger than its cache, whatever cache this one has.
#pragma once

// While the test runs, the device of CPU_KERNELS plans for a cache of 1 KiB.
#define with_small_cache(test) cmocka_unit_test_setup_teardown(test, shrink_cache, restore_cache)
int shrink_cache(void **state);
int restore_cache(void **state);
