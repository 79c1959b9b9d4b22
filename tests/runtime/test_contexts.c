// Contexts of several devices, and of parts of one. PoCL provides both on any machine.
#include "support/arrays/literals.h"
#include "support/devices/inside.h"
#include "support/devices/opening.h"
#include "support/harness.h"
#include "support/scratch.h"

#include <ndcl_opencl.h>
#include <stdlib.h>

static cl_device_id pair[2];

static int find_pair(void **state)
{
    (void)state;
    setenv("POCL_DEVICES", "pthread pthread", 1);
    physical_device first;
    expect_ok(choose_device("pocl", &first));
    return clGetDeviceIDs(first.platform, CL_DEVICE_TYPE_CPU, 2, pair, NULL) || !pair[1];
}

static ndcl_counters reverse_on(cl_context context, cl_device_id id, const char *cache)
{
    ndcl_device *device;
    const ndcl_open_options options = {sizeof options, .device = "abacus", .cache_dir = cache};
    expect_ok(ndcl_adopt_context(&options, &device, context, id));
    ndcl_stream *stream = ndcl_default_stream(device);
    const ndcl_array array = array_counting(stream, NDCL_I32, NDCL_SHAPE(3), 0);
    expect_ok(ndcl_reverse(stream, array, NDCL_ALL_AXES));
    expect_values(stream, array, VALUES(2, 1, 0));
    const ndcl_counters counters = counters_of(device);
    ndcl_close(device);
    return counters;
}

TEST(a_program_built_for_one_device_of_a_context_is_cached)
{
    cl_context both = clCreateContext(NULL, 2, pair, NULL, NULL, NULL);
    assert_int_equal(reverse_on(both, pair[1], "cache").compiled, 1);
    assert_int_equal(reverse_on(both, pair[1], "cache").loaded, 1);
    assert_int_equal(reverse_on(both, pair[0], "cache").loaded, 1);
    clReleaseContext(both);
}

TEST(the_device_must_be_one_of_the_contexts)
{
    cl_context both = clCreateContext(NULL, 2, pair, NULL, NULL, NULL);
    cl_context one = clCreateContext(NULL, 1, pair, NULL, NULL, NULL);
    ndcl_device *device;
    expect_error(ndcl_adopt_context(NULL, &device, both, NULL), NDCL_ERROR_ARGUMENT, "2 devices");
    expect_error(ndcl_adopt_context(NULL, &device, one, pair[1]), NDCL_ERROR_HANDLE, "not one of");
    expect_error(ndcl_adopt_context(NULL, &device, NULL, NULL), NDCL_ERROR_ARGUMENT, "is null");

    ndcl_stream *stream;
    cl_command_queue queue = clCreateCommandQueue(both, pair[0], 0, NULL);
    expect_ok(ndcl_adopt_context(NULL, &device, both, pair[1]));
    expect_error(ndcl_adopt_queue(device, &stream, queue), NDCL_ERROR_HANDLE, "another device");
    ndcl_close(device);
    clReleaseCommandQueue(queue);
    clReleaseContext(one);
    clReleaseContext(both);
}

TEST(a_sub_device_is_described_as_itself)
{
    const cl_device_partition_property one_unit[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1,
                                                     CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0};
    cl_device_id part;
    assert_false(clCreateSubDevices(pair[0], one_unit, 1, &part, NULL));
    cl_context context = clCreateContext(NULL, 1, &part, NULL, NULL, NULL);

    ndcl_device *device;
    expect_ok(ndcl_adopt_context(NULL, &device, context, part));
    assert_int_equal(device_behind(device)->physical.info.compute_units, 1);
    ndcl_close(device);
    reverse_on(context, part, NULL);
    clReleaseContext(context);
    clReleaseDevice(part);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        in_scratch(a_program_built_for_one_device_of_a_context_is_cached),
        cmocka_unit_test(the_device_must_be_one_of_the_contexts),
        cmocka_unit_test(a_sub_device_is_described_as_itself),
    };
    return cmocka_run_group_tests(tests, find_pair, NULL);
}
