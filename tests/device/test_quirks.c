#include "device/errors.h"
#include "device/vendors/quirks.h"
#include "support/harness.h"

#include <string.h>

#define VARIABLES(platform, ...)                                                                   \
    list_compiler_variables(find_quirks(platform), (const char *const[]){__VA_ARGS__, NULL})

TEST(only_the_drivers_own_compiler_variables_are_listed_and_in_order)
{
    const compiler_variables intel = VARIABLES("Intel(R) OpenCL Graphics", "IGC_b=2", "HOME=/",
                                               "POCL_EXTRA_BUILD_FLAGS=-g", "IGC_a=1");
    assert_string_equal(intel.text, "IGC_a=1 IGC_b=2");
    const compiler_variables pocl = VARIABLES("Portable Computing Language", "POCL_CACHE_DIR=/tmp",
                                              "POCL_EXTRA_BUILD_FLAGS=-g");
    assert_string_equal(pocl.text, "POCL_EXTRA_BUILD_FLAGS=-g");
    const compiler_variables unknown = VARIABLES("A New Platform", "IGC_a=1");
    assert_string_equal(unknown.text, "");
}

TEST(amds_wave_and_group_modes_are_listed)
{
    const compiler_variables amd =
        VARIABLES("AMD Accelerated Parallel Processing", "GPU_ENABLE_WGP_MODE=0",
                  "GPU_DEVICE_ORDINAL=1", "GPU_ENABLE_WAVE32_MODE=0");
    assert_string_equal(amd.text, "GPU_ENABLE_WAVE32_MODE=0 GPU_ENABLE_WGP_MODE=0");
}

TEST(a_variable_too_long_to_list_still_counts_to_its_last_letter)
{
    char variable[3000] = "IGC_a=";
    memset(variable + 6, 'x', sizeof variable - 7);
    const compiler_variables before = VARIABLES("Intel(R) OpenCL", variable);
    variable[sizeof variable - 2] = 'y';
    const compiler_variables after = VARIABLES("Intel(R) OpenCL", variable);
    assert_string_not_equal(before.text, after.text);
}

TEST(wave_sizes_follow_the_vendor)
{
    assert_int_equal(vendor_wave_size(0x10de), 32);
    assert_int_equal(vendor_wave_size(0x1002), 64);
    assert_int_equal(vendor_wave_size(0x8086), 16);
}

TEST(driver_errors_are_named_and_classified)
{
    expect_error(check_cl("allocate", CL_MEM_OBJECT_ALLOCATION_FAILURE), NDCL_ERROR_DEVICE_MEMORY,
                 "cannot allocate: CL_MEM_OBJECT_ALLOCATION_FAILURE");
    expect_error(check_cl("wait", -9999), NDCL_ERROR_DRIVER, "cannot wait: OpenCL error -9999");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_drivers_own_compiler_variables_are_listed_and_in_order),
        cmocka_unit_test(amds_wave_and_group_modes_are_listed),
        cmocka_unit_test(a_variable_too_long_to_list_still_counts_to_its_last_letter),
        cmocka_unit_test(wave_sizes_follow_the_vendor),
        cmocka_unit_test(driver_errors_are_named_and_classified),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
