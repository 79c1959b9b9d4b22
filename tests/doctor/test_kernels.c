// The doctor's checks of the kernels: on a device that goes wrong, and on one with the limits of
// AMD's and Intel's GPUs. The linker wraps the calls that make it so.
#include "cli/doctor/kernels.h"
#include "doctor/findings.h"
#include "support/devices/inside.h"
#include "support/devices/opening.h"
#include "support/harness.h"

enum { CHECKS = 23, SMALL_LIMIT = 512 };

static bool spoils_results;
static int later_parts;  // Launches that have continued a grid,
static int failing_part; // and the one of them, if any, that finds the device full.
static size_t largest_launch_seen;

__typeof__(ndcl_download) __real_ndcl_download, __wrap_ndcl_download;
__typeof__(clEnqueueNDRangeKernel) __real_clEnqueueNDRangeKernel, __wrap_clEnqueueNDRangeKernel;

ndcl_status __wrap_ndcl_download(ndcl_stream *stream, ndcl_array host, ndcl_array source)
{
    const ndcl_status status = __real_ndcl_download(stream, host, source);
    const size_t bytes = (size_t)ndcl_count(host) * ndcl_type_size((ndcl_type)host.type);
    if (spoils_results) ((unsigned char *)host.payload.host)[bytes - 1] ^= 0x40;
    return status;
}

// NOLINTNEXTLINE(readability-function-size): the parameters are OpenCL's.
cl_int __wrap_clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank,
                                     const size_t *offset, const size_t *items, const size_t *group,
                                     cl_uint count, const cl_event *after, cl_event *event)
{
    if (offset && ++later_parts == failing_part) return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    if (rank == 1 && *items > largest_launch_seen) largest_launch_seen = *items;
    return __real_clEnqueueNDRangeKernel(queue, kernel, rank, offset, items, group, count, after,
                                         event);
}

TEST(one_wrong_element_fails_each_check)
{
    ndcl_device *device = open_with((ndcl_open_options){0});
    spoils_results = true;
    examine_kernels(new_findings(), device);
    spoils_results = false;
    expect_findings(CHECKS, "transpose: element 17160 is ");
    assert_false(was_found("  ok "));
    ndcl_close(device);
}

TEST(a_grid_past_the_devices_limit_is_split)
{
    ndcl_device *device = open_with((ndcl_open_options){.kernel_shape = NDCL_KERNELS_GPU});
    device_behind(device)->physical.traits.max_items = SMALL_LIMIT;
    device_behind(device)->physical.traits.picks_parameters |= testing_in_full();
    examine_kernels(new_findings(), device);
    expect_findings(0, "matrix product");

    // Now that nothing is being compiled, every launch is an operation's. A part that is refused
    // must be tried again alone, since those before it have moved elements in place.
    for (failing_part = 0; failing_part < 32; failing_part += 4) {
        later_parts = 0;
        largest_launch_seen = 0;
        examine_kernels(new_findings(), device);
        expect_findings(0, "matrix product");
        assert_int_equal(largest_launch_seen, SMALL_LIMIT);
        assert_true(later_parts > 32);
    }
    failing_part = 0;
    ndcl_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_wrong_element_fails_each_check),
        cmocka_unit_test(a_grid_past_the_devices_limit_is_split),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
