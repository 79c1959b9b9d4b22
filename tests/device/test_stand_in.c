// Calls on stand-ins, made through the ICD loader as a library makes them.
#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS

#include "device/stand_in/refusal.h"
#include "device/stand_in/stand_in.h"
#include "support/harness.h"

static recording made;

// No test here asks about the device, so it need not be one.
static void *begin(void)
{
    begin_recording(&made);
    return stand_in_for(NULL);
}

static cl_kernel make_kernel(const char *text, const char *name)
{
    cl_program program = clCreateProgramWithSource(stand_in_for(NULL), 1, &text, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    clReleaseProgram(program);
    return kernel;
}

static void launch(cl_kernel kernel, cl_uint rank)
{
    const size_t ones[] = {1, 1, 1, 1};
    clEnqueueNDRangeKernel(stand_in_for(NULL), kernel, rank, NULL, ones, ones, 0, NULL, NULL);
    clReleaseKernel(kernel);
}

TEST(no_slot_is_null)
{
    const dispatch_table *table = *(const dispatch_table **)begin();
    for (int i = 0; i < DISPATCH_SLOTS; i++)
        assert_true(table->slots[i] != NULL);
}

// CLBlast 1.7.0 retains the queue.
TEST(objects_may_be_retained_and_released)
{
    void *all = begin();
    assert_false(clRetainCommandQueue(all) || clFlush(all) || clFinish(all) ||
                 clReleaseCommandQueue(all));
    assert_false(clRetainContext(all) || clReleaseContext(all));
    assert_false(clRetainDevice(all) || clReleaseDevice(all));
    assert_false(clRetainMemObject(stand_in_buffer(0)) || clReleaseMemObject(stand_in_buffer(0)));
    cl_kernel kernel = make_kernel("text", "name");
    assert_false(clRetainKernel(kernel) || clReleaseKernel(kernel));
    launch(kernel, 1);
    assert_false(made.has_failed);
    assert_string_equal(made.launches[0].kernel, "name");
    assert_string_equal(made.text, "text");
}

#define EXPECT_FAILURE(action) (begin(), (action), assert_true(made.has_failed))
#define EXPECT_NO_OBJECT(function, ...)                                                            \
    (code = CL_SUCCESS, EXPECT_FAILURE(assert_null(function(__VA_ARGS__, &code))),                 \
     assert_int_equal(code, CL_INVALID_OPERATION))

TEST(a_refused_function_gives_no_object_and_sets_its_status)
{
    void *all = begin();
    cl_mem buffer = stand_in_buffer(0);
    cl_kernel kernel = make_kernel("", "name");
    cl_int code;
    EXPECT_NO_OBJECT(clCreateCommandQueue, all, all, 0);
    EXPECT_NO_OBJECT(clCreateCommandQueueWithProperties, all, all, NULL);
    EXPECT_NO_OBJECT(clCreateContext, NULL, 1, &(cl_device_id){all}, NULL, NULL);
    EXPECT_NO_OBJECT(clCreateSubBuffer, buffer, 0, 0, NULL);
    EXPECT_NO_OBJECT(clCreateImage, all, 0, NULL, NULL, NULL);
    EXPECT_NO_OBJECT(clCreateImage2D, all, 0, NULL, 1, 1, 1, NULL);
    EXPECT_NO_OBJECT(clCreateImage3D, all, 0, NULL, 1, 1, 1, 1, 1, NULL);
    EXPECT_NO_OBJECT(clCreatePipe, all, 0, 1, 1, NULL);
    EXPECT_NO_OBJECT(clCreateSampler, all, 0, 0, 0);
    EXPECT_NO_OBJECT(clCreateSamplerWithProperties, all, NULL);
    EXPECT_NO_OBJECT(clCreateProgramWithBuiltInKernels, all, 0, NULL, "");
    EXPECT_NO_OBJECT(clCreateProgramWithIL, all, "", 1);
    EXPECT_NO_OBJECT(clLinkProgram, all, 0, NULL, "", 0, NULL, NULL, NULL);
    EXPECT_NO_OBJECT(clCloneKernel, kernel);
    EXPECT_NO_OBJECT(clCreateUserEvent, all);
    EXPECT_NO_OBJECT(clEnqueueMapBuffer, all, buffer, CL_TRUE, 0, 0, 1, 0, NULL, NULL);
    EXPECT_NO_OBJECT(clEnqueueMapImage, all, buffer, CL_TRUE, 0, NULL, NULL, NULL, NULL, 0, NULL,
                     NULL);
    EXPECT_FAILURE(assert_null(clSVMAlloc(all, 0, 1, 0)));
    clReleaseKernel(kernel);
}

TEST(what_cannot_be_replayed_fails_the_recording)
{
    void *all = begin();
    cl_mem buffer = stand_in_buffer(0);
    cl_ulong word;
    EXPECT_FAILURE(assert_true(clEnqueueCopyBuffer(all, buffer, buffer, 0, 8, 8, 0, NULL, NULL)));
    EXPECT_FAILURE(assert_true(clGetCommandQueueInfo(all, CL_QUEUE_PROPERTIES, 8, &word, NULL)));
    EXPECT_FAILURE(assert_true(clGetMemObjectInfo(buffer, CL_MEM_FLAGS, 8, &word, NULL)));
    EXPECT_FAILURE(launch(make_kernel("", "name"), 4));
    EXPECT_FAILURE(
        launch(make_kernel("", "a_name_that_is_longer_than_any_recording_has_room_for"), 1));
    EXPECT_FAILURE((launch(make_kernel("one", "a"), 1), launch(make_kernel("another", "a"), 1)));
    EXPECT_FAILURE((clCreateBuffer(all, 0, 8, NULL, NULL), clCreateBuffer(all, 0, 8, NULL, NULL)));
}

TEST(a_call_after_the_end_leaves_the_recording_alone)
{
    void *all = begin();
    end_recording();
    assert_null(clCreateUserEvent(all, NULL));
    assert_false(made.has_failed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_slot_is_null),
        cmocka_unit_test(objects_may_be_retained_and_released),
        cmocka_unit_test(a_refused_function_gives_no_object_and_sets_its_status),
        cmocka_unit_test(what_cannot_be_replayed_fails_the_recording),
        cmocka_unit_test(a_call_after_the_end_leaves_the_recording_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
