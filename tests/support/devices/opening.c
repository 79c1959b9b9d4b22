#include "support/devices/opening.h"

#include "support/harness.h"

const compiler *bare_device(void)
{
    static physical_device device;
    static compiler driver = {&device, NULL};
    if (!driver.context) {
        expect_ok(choose_device(os_variable("NDCL_DEVICE"), &device));
        driver.context = clCreateContext(NULL, 1, &device.id, NULL, NULL, NULL);
        assert_non_null(driver.context);
    }
    return &driver;
}

ndcl_device *open_with(ndcl_open_options options)
{
    ndcl_device *device;
    options.size = sizeof options;
    expect_ok(ndcl_open(&options, &device));
    return device;
}

ndcl_counters counters_of(ndcl_device *device)
{
    ndcl_counters counters = {.size = sizeof counters};
    expect_ok(ndcl_get_counters(device, &counters));
    return counters;
}

ndcl_memory_stats memory_of(ndcl_device *device)
{
    ndcl_memory_stats stats = {.size = sizeof stats};
    expect_ok(ndcl_get_memory_stats(device, &stats));
    return stats;
}
