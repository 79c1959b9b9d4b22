// The default device, disguised as an Intel GPU. The linker wraps the calls that could tell.
#include "device/grid.h"
#include "families/table.h"
#include "runtime/programs/recipe.h"
#include "support/devices/inside.h"
#include "support/devices/opening.h"
#include "support/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { REPORTED_ALLOCATION = 1 << 20, EXECUTION_UNITS = 512 };
enum { ALLOW_UNRESTRICTED_SIZE = 1 << 23, FORCE_HOST_MEMORY = 1 << 20 };
enum { IP_VERSION = 0x4250, EUS_PER_SUB_SLICE = 0x4254, LARGEST_GROUP_AMD = 0x4031 };
enum { NOBODY_WRITES = CL_MEM_READ_ONLY | CL_MEM_HOST_READ_ONLY };

// While one of these is zero, the driver does not know its query.
static cl_uint ip_version, units_per_core;
static size_t largest_group_amd;

static cl_device_fp_config rounding;
static cl_mem_flags last_flags;
static _Alignas(4096) char read_only_page[4096], writable_page[4096], drivers_page[4096];

static cl_int answer_if_known(void *value, size_t size, const void *answer, size_t answer_size)
{
    if (size < answer_size || memcmp(answer, &(size_t){0}, answer_size) == 0)
        return CL_INVALID_VALUE;
    memcpy(value, answer, answer_size);
    return CL_SUCCESS;
}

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
    if (name == IP_VERSION) return answer_if_known(value, size, &ip_version, sizeof(cl_uint));
    if (name == EUS_PER_SUB_SLICE)
        return answer_if_known(value, size, &units_per_core, sizeof(cl_uint));
    if (name == LARGEST_GROUP_AMD)
        return answer_if_known(value, size, &largest_group_amd, sizeof(size_t));

    const cl_int code = __real_clGetDeviceInfo(id, name, size, value, used);
    if (name == CL_DEVICE_MAX_COMPUTE_UNITS) *(cl_uint *)value = EXECUTION_UNITS;
    if (name == CL_DEVICE_MAX_WORK_GROUP_SIZE) *(size_t *)value = 256;
    if (name == CL_DEVICE_MAX_WORK_ITEM_SIZES)
        memcpy(value, (size_t[]){1024, 1024, 1024}, 3 * sizeof(size_t));
    if (name == CL_DEVICE_TYPE) *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
    if (name == CL_DEVICE_MAX_MEM_ALLOC_SIZE) *(cl_ulong *)value = REPORTED_ALLOCATION;
    if (name == CL_DEVICE_SINGLE_FP_CONFIG) *(cl_device_fp_config *)value = rounding;
    return code;
}

cl_mem __wrap_clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                             cl_int *code)
{
    last_flags = flags;
    if (host == drivers_page || (host == read_only_page && ~flags & NOBODY_WRITES)) {
        *code = host == drivers_page ? CL_INVALID_HOST_PTR : CL_OUT_OF_HOST_MEMORY;
        return NULL;
    }
    flags &= ~(cl_mem_flags)(ALLOW_UNRESTRICTED_SIZE | FORCE_HOST_MEMORY);
    return __real_clCreateBuffer(context, flags, size, host, code);
}

static bool builds_with(const char *option)
{
    ndcl_device *device = open_with((ndcl_open_options){0});
    const bool found = strstr(device_behind(device)->physical.build_options, option);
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
        assert_int_equal(last_flags, expected | CL_MEM_ALLOC_HOST_PTR | FORCE_HOST_MEMORY);
    }
    ndcl_close(device);
}

TEST(plans_count_intels_cores_while_the_description_keeps_the_drivers_number)
{
    const struct {
        cl_uint units_per_core;
        int cores;
    } cases[] = {{16, 32}, {8, 64}, {10, 52}, {0, 64}};
    for (int i = 0; i < LENGTH_OF(cases); i++) {
        physical_device device;
        units_per_core = cases[i].units_per_core;
        expect_ok(choose_device(NULL, &device));
        assert_int_equal(device.traits.compute_units, cases[i].cores);
        assert_int_equal(device.info.compute_units, EXECUTION_UNITS);
    }
}

static cache_key key_on_chip(cl_uint version)
{
    physical_device device;
    recipe made;
    ip_version = version;
    expect_ok(choose_device(NULL, &device));
    expect_ok(make_recipe(&device, (signature){.family = &copy_family, .width = 4}, &made));
    free(made.text);
    return made.key;
}

TEST(chips_of_one_name_have_keys_of_their_own)
{
    const cache_key first = key_on_chip(0x311c004), second = key_on_chip(0x5010004);
    assert_string_not_equal(first.file_name, second.file_name);
    key_phrase changes;
    compare_keys(first.text, second.text, &changes);
    assert_string_equal(changes.text, "chip changed from \"0x311c004\" to \"0x5010004\"");

    const cache_key again = key_on_chip(0x311c004), unknown = key_on_chip(0);
    assert_string_equal(again.file_name, first.file_name);
    assert_null(strstr(unknown.text, "chip:"));
}

static ndcl_status wrap_page(ndcl_stream *stream, ndcl_array *array, const char *page)
{
    return ndcl_wrap(stream, array, ndcl_host(page, NDCL_U8, NDCL_SHAPE(4096)));
}

TEST(pages_that_cannot_be_written_are_wrapped_for_reading)
{
    ndcl_device *device = open_with((ndcl_open_options){0});
    ndcl_stream *stream = ndcl_default_stream(device);
    device_behind(device)->context.wrap_grain = 4096; // The real device need not share memory.

    ndcl_array writable = {0}, read_only = {0}, refused = {0};
    expect_ok(wrap_page(stream, &writable, writable_page));
    assert_int_equal(last_flags, CL_MEM_USE_HOST_PTR);
    expect_ok(wrap_page(stream, &read_only, read_only_page));
    assert_int_equal(last_flags, CL_MEM_USE_HOST_PTR | NOBODY_WRITES);
    expect_error(ndcl_copy(stream, read_only, writable), NDCL_ERROR_ARGUMENT, "read-only");
    expect_error(wrap_page(stream, &refused, drivers_page), NDCL_ERROR_UNSUPPORTED, "upload");
    ndcl_close(device);
}

static ndcl_status check_raw_group(const char *platform, size_t x, size_t y)
{
    physical_device device;
    expect_ok(choose_device(NULL, &device));
    device.quirks = find_quirks(platform);
    return check_group_size(&device, &(kernel_spec){.group_size = x, .outer_group = {y, 1}});
}

TEST(a_raw_kernel_may_pass_the_group_that_amd_prefers)
{
    const char *amd = "AMD Accelerated Parallel Processing";
    largest_group_amd = 1024;
    expect_ok(check_raw_group(amd, 512, 1));
    expect_ok(check_raw_group(amd, 32, 32));
    expect_error(check_raw_group(amd, 33, 32), NDCL_ERROR_UNSUPPORTED, "at most 1024");
    expect_error(check_raw_group("rusticl", 512, 1), NDCL_ERROR_UNSUPPORTED, "at most 256");

    largest_group_amd = 0;
    expect_ok(check_raw_group(amd, 256, 1));
    expect_error(check_raw_group(amd, 512, 1), NDCL_ERROR_UNSUPPORTED, "at most 256");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(correct_rounding_is_asked_for_only_where_it_is_reported),
        cmocka_unit_test(buffers_past_intels_reported_limit_get_its_flag_and_programs_its_option),
        cmocka_unit_test(plans_count_intels_cores_while_the_description_keeps_the_drivers_number),
        cmocka_unit_test(chips_of_one_name_have_keys_of_their_own),
        cmocka_unit_test(pages_that_cannot_be_written_are_wrapped_for_reading),
        cmocka_unit_test(a_raw_kernel_may_pass_the_group_that_amd_prefers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
