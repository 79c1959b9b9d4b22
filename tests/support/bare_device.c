#include "support/bare_device.h"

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
