// What looking for devices leaves in the environment, which child processes inherit.
#include "support/harness.h"

#include <CL/cl.h>
#include <stdlib.h>
#include <string.h>

static const char *const lists[] = {"OCL_ICD_FILENAMES", "OPENCL_LAYERS"};
static int cuts;

__typeof__(clGetPlatformIDs) __wrap_clGetPlatformIDs;

// As Khronos's older loaders do.
cl_int __wrap_clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    (void)room;
    (void)platforms;
    for (int i = 0; i < LENGTH_OF(lists); i++) {
        for (char *rest = getenv(lists[i]); rest && (rest = strchr(rest, ':')); cuts++)
            *rest++ = '\0';
    }
    *count = 0;
    return CL_SUCCESS;
}

TEST(lists_that_the_loader_cuts_are_whole_again)
{
    for (int i = 0; i < LENGTH_OF(lists); i++)
        setenv(lists[i], "first.so::third.so", 1);
    assert_int_equal(ndcl_count_devices(&(int){0}), NDCL_ERROR_NO_DEVICE);
    assert_int_equal(cuts, 4);
    for (int i = 0; i < LENGTH_OF(lists); i++)
        assert_string_equal(getenv(lists[i]), "first.so::third.so");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_that_the_loader_cuts_are_whole_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
