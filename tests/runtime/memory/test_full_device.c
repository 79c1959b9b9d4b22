// A driver that runs out of memory at each call where a real one can. The linker wraps those calls.
#include "support/devices/opening.h"
#include "support/harness.h"

typedef enum { CREATE, WRITE, READ, LAUNCH, CALLS } driver_call;

static ndcl_device *device;
static driver_call failing = CALLS;
static cl_int refusal = CL_MEM_OBJECT_ALLOCATION_FAILURE;
static bool stays_full; // Otherwise there is room once the pool has given up its idle buffers.

static bool refuses(driver_call call)
{
    return call == failing && (stays_full || memory_of(device).idle > 0);
}

__typeof__(clCreateBuffer) __real_clCreateBuffer, __wrap_clCreateBuffer;
__typeof__(clEnqueueWriteBuffer) __real_clEnqueueWriteBuffer, __wrap_clEnqueueWriteBuffer;
__typeof__(clEnqueueReadBuffer) __real_clEnqueueReadBuffer, __wrap_clEnqueueReadBuffer;
__typeof__(clEnqueueNDRangeKernel) __real_clEnqueueNDRangeKernel, __wrap_clEnqueueNDRangeKernel;

cl_mem __wrap_clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                             cl_int *code)
{
    if (!refuses(CREATE)) return __real_clCreateBuffer(context, flags, size, host, code);
    *code = refusal;
    return NULL;
}

// NOLINTNEXTLINE(readability-function-size): the parameters are OpenCL's.
cl_int __wrap_clEnqueueWriteBuffer(cl_command_queue queue, cl_mem memory, cl_bool waits,
                                   size_t offset, size_t size, const void *host, cl_uint count,
                                   const cl_event *after, cl_event *event)
{
    if (refuses(WRITE)) return refusal;
    return __real_clEnqueueWriteBuffer(queue, memory, waits, offset, size, host, count, after,
                                       event);
}

// NOLINTNEXTLINE(readability-function-size): the parameters are OpenCL's.
cl_int __wrap_clEnqueueReadBuffer(cl_command_queue queue, cl_mem memory, cl_bool waits,
                                  size_t offset, size_t size, void *host, cl_uint count,
                                  const cl_event *after, cl_event *event)
{
    if (refuses(READ)) return refusal;
    return __real_clEnqueueReadBuffer(queue, memory, waits, offset, size, host, count, after,
                                      event);
}

// NOLINTNEXTLINE(readability-function-size): the parameters are OpenCL's.
cl_int __wrap_clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank,
                                     const size_t *offset, const size_t *items, const size_t *group,
                                     cl_uint count, const cl_event *after, cl_event *event)
{
    if (refuses(LAUNCH)) return refusal;
    return __real_clEnqueueNDRangeKernel(queue, kernel, rank, offset, items, group, count, after,
                                         event);
}

static ndcl_status reverse_on_device(float values[3])
{
    ndcl_stream *stream = ndcl_default_stream(device);
    const ndcl_array host = ndcl_host(values, NDCL_F32, NDCL_SHAPE(3));
    ndcl_array array = {0};
    ndcl_status status = ndcl_upload(stream, ndcl_new(&array), host);
    if (!status) status = ndcl_reverse(stream, array, NDCL_ALL_AXES);
    if (!status) status = ndcl_download(stream, host, array);
    ndcl_release(&array);
    return status;
}

// Leaves the program loaded, and one large buffer idle.
static void fill_device_for(driver_call call)
{
    failing = CALLS;
    device = open_with((ndcl_open_options){0});
    expect_ok(reverse_on_device((float[3]){0}));
    expect_ok(ndcl_trim_memory(device, 0));

    ndcl_array large = {0};
    expect_ok(ndcl_allocate(ndcl_default_stream(device), &large, NDCL_U8, NDCL_SHAPE(1 << 20)));
    expect_ok(ndcl_release(&large));
    failing = call;
}

TEST(a_full_device_gets_the_idle_buffers_back_and_a_second_try)
{
    stays_full = false;
    for (driver_call call = 0; call < CALLS; call++) {
        fill_device_for(call);
        float values[] = {1, 2, 3};
        expect_ok(reverse_on_device(values));
        assert_memory_equal(values, ((float[]){3, 2, 1}), sizeof values);
        assert_in_range(memory_of(device).idle, 0, 1024);
        ndcl_close(device);
    }
}

static void expect_figures(cl_int code, ndcl_status expected)
{
    refusal = code;
    stays_full = true;
    for (driver_call call = 0; call < CALLS; call++) {
        fill_device_for(call);
        expect_ok(ndcl_set_memory_limit(device, 5000000));
        const ndcl_status status = reverse_on_device((float[3]){0});
        expect_error(status, expected, "no room for 12 bytes");
        expect_error(status, expected, "a limit of 5000000");
        assert_int_equal(memory_of(device).in_use, 0);
        ndcl_close(device);
    }
}

// Drivers differ in the code that they give.
TEST(a_device_that_stays_full_is_reported_with_the_size_and_the_limit)
{
    expect_figures(CL_OUT_OF_RESOURCES, NDCL_ERROR_DRIVER);
    expect_figures(CL_OUT_OF_HOST_MEMORY, NDCL_ERROR_HOST_MEMORY);
    expect_figures(CL_MEM_OBJECT_ALLOCATION_FAILURE, NDCL_ERROR_DEVICE_MEMORY);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_device_gets_the_idle_buffers_back_and_a_second_try),
        cmocka_unit_test(a_device_that_stays_full_is_reported_with_the_size_and_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
