// The default device, disguised as an Intel GPU. The linker wraps the calls that could tell.
#include "runtime/device.h"
#include "support/harness.h"
#include "support/opening.h"

#include <stdio.h>
#include <string.h>

enum { REPORTED_ALLOCATION = 1 << 20, ALLOW_UNRESTRICTED_SIZE = 1 << 23 };

static cl_device_fp_config rounding;
static cl_mem_flags last_flags;

__typeof__(clGetPlatformInfo) __real_clGetPlatformInfo, __wrap_clGetPlatformInfo;
__typeof__(clGetDeviceInfo) __real_clGetDeviceInfo, __wrap_clGetDeviceInfo;
__typeof__(clCreateBuffer) __real_clCreateBuffer, __wrap_clCreateBuffer;

cl_int __wrap_clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t size,
                                void *value, size_t *used)
{
    if (name != CL_PLATFORM_NAME)
        return __real_clGetPlatformInfo(platform, name, size, value, used);
    snprintf(value, size, "Intel(R) OpenCL Graphics");
    return CL_SUCCESS;
}

cl_int __wrap_clGetDeviceInfo(cl_device_id id, cl_device_info name, size_t size, void *value,
                              size_t *used)
{
    const cl_int code = __real_clGetDeviceInfo(id, name, size, value, used);
    if (name == CL_DEVICE_TYPE) *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
    if (name == CL_DEVICE_MAX_MEM_ALLOC_SIZE) *(cl_ulong *)value = REPORTED_ALLOCATION;
    if (name == CL_DEVICE_SINGLE_FP_CONFIG) *(cl_device_fp_config *)value = rounding;
    return code;
}

cl_mem __wrap_clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                             cl_int *code)
{
    last_flags = flags;
    return __real_clCreateBuffer(context, flags & ~(cl_mem_flags)ALLOW_UNRESTRICTED_SIZE, size,
                                 host, code);
}

static bool builds_with(const char *option)
{
    ndcl_device *device = open_with((ndcl_open_options){0});
    const bool found = strstr(device->physical.build_options, option);
    ndcl_close(device);
    return found;
}

TEST(correct_rounding_is_asked_for_only_where_it_is_reported)
{
    rounding = CL_FP_ROUND_TO_NEAREST;
    assert_false(builds_with("-cl-fp32-correctly-rounded-divide-sqrt"));
    rounding |= CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    assert_true(builds_with("-cl-fp32-correctly-rounded-divide-sqrt"));
}

TEST(buffers_past_intels_reported_limit_get_its_flag_and_programs_its_option)
{
    assert_true(builds_with("-cl-intel-greater-than-4GB-buffer-required"));

    ndcl_device *device = open_with((ndcl_open_options){0});
    for (int64_t excess = 0; excess <= 1; excess++) {
        const cl_mem_flags expected = excess ? ALLOW_UNRESTRICTED_SIZE : 0;
        ndcl_array array = {0};
        expect_ok(ndcl_allocate(ndcl_default_stream(device), &array, NDCL_U8,
                                NDCL_SHAPE(REPORTED_ALLOCATION + excess)));
        assert_int_equal(last_flags, expected);
        void *pinned;
        expect_ok(ndcl_allocate_pinned(device, &pinned, (size_t)(REPORTED_ALLOCATION + excess)));
        assert_int_equal(last_flags, expected | CL_MEM_ALLOC_HOST_PTR);
    }
    ndcl_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(correct_rounding_is_asked_for_only_where_it_is_reported),
        cmocka_unit_test(buffers_past_intels_reported_limit_get_its_flag_and_programs_its_option),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
