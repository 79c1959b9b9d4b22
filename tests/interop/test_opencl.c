#include "base/os.h"
#include "support/arrays/literals.h"
#include "support/devices/gate.h"
#include "support/devices/opening.h"
#include "support/harness.h"

#include <ndcl_blas.h>
#include <ndcl_math.h>
#include <ndcl_opencl.h>
#include <stdlib.h>

// The application's, and what ndcl makes of them.
static cl_device_id id;
static cl_context context;
static cl_command_queue queue;
static ndcl_device *device;
static ndcl_stream *stream;

static int adopt(void **state)
{
    (void)state;
    id = bare_device()->device->id;
    context = bare_device()->context;
    queue = clCreateCommandQueue(context, id, 0, NULL);
    expect_ok(ndcl_adopt_context(NULL, &device, context, NULL));
    expect_ok(ndcl_adopt_queue(device, &stream, queue));
    return 0;
}

static int close_ours_first(void **state)
{
    (void)state;
    ndcl_close(device);
    return clFinish(queue) || clReleaseCommandQueue(queue);
}

static cl_mem counting_buffer(cl_mem_flags flags, int32_t count)
{
    int32_t *values = counting_integers(count);
    cl_mem memory = clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR,
                                   (size_t)count * sizeof *values, values, NULL);
    assert_non_null(memory);
    free(values);
    return memory;
}

// The array has the only reference left.
static ndcl_array take_over(cl_mem memory, int64_t count)
{
    ndcl_array array = {0};
    expect_ok(ndcl_adopt_buffer(stream, &array, memory, 0, NDCL_I32, NDCL_SHAPE(count), NULL));
    clReleaseMemObject(memory);
    return array;
}

static cl_mem part_of(cl_mem whole, size_t first, size_t count)
{
    const cl_buffer_region region = {first * sizeof(int32_t), count * sizeof(int32_t)};
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    assert_non_null(part);
    return part;
}

static void fill(cl_mem memory, size_t offset, int32_t value, cl_event after, cl_event *filled)
{
    assert_false(clEnqueueFillBuffer(queue, memory, &value, sizeof value, offset, sizeof value,
                                     after ? 1 : 0, after ? &after : NULL, filled));
}

static int32_t element_at(cl_mem memory, size_t offset)
{
    int32_t value;
    assert_false(
        clEnqueueReadBuffer(queue, memory, CL_TRUE, offset, sizeof value, &value, 0, NULL, NULL));
    return value;
}

TEST(the_applications_commands_and_ours_run_in_the_order_of_the_calls)
{
    cl_mem memory = counting_buffer(0, 8);
    ndcl_array odd = {0};
    expect_ok(
        ndcl_adopt_buffer(stream, &odd, memory, 28, NDCL_I32, NDCL_SHAPE(4), (int64_t[]){-2}));
    fill(memory, 4, 10, NULL, NULL);
    expect_ok(ndcl_reverse(stream, odd, NDCL_ALL_AXES));
    expect_ok(ndcl_release(&odd));

    const int32_t right[] = {0, 7, 2, 5, 4, 3, 6, 10};
    for (size_t i = 0; i < 8; i++)
        assert_int_equal(element_at(memory, 4 * i), right[i]);
    assert_int_equal(memory_of(device).in_use + memory_of(device).idle, 0);
    clReleaseMemObject(memory);
}

TEST(what_was_adopted_is_what_is_handed_out)
{
    cl_context our_context;
    cl_device_id our_id;
    cl_command_queue our_queue;
    cl_mem memory = counting_buffer(0, 8), our_memory;
    size_t offset;
    expect_ok(ndcl_get_cl_context(device, &our_context, &our_id));
    expect_ok(ndcl_get_cl_queue(stream, &our_queue));
    expect_ok(
        ndcl_get_cl_buffer(ndcl_flip(take_over(memory, 8), NDCL_ALL_AXES), &our_memory, &offset));
    assert_true(our_context == context && our_id == id && our_queue == queue &&
                our_memory == memory);
    assert_int_equal(offset, 28);
}

TEST(events_order_the_applications_queue_and_our_stream_both_ways)
{
    ndcl_stream *ours = ndcl_default_stream(device);
    const ndcl_array array = array_counting(ours, NDCL_I32, NDCL_SHAPE(4), 0);
    cl_mem memory;
    expect_ok(ndcl_get_cl_buffer(array, &memory, NULL));
    expect_ok(ndcl_reverse(ours, array, NDCL_ALL_AXES));
    expect_ok(ndcl_wait(ours));

    cl_event gate = hold_up(stream), filled, reversed;
    ndcl_event *theirs, *event;
    fill(memory, 0, 10, NULL, &filled);
    expect_ok(ndcl_adopt_event(&theirs, filled));
    clReleaseEvent(filled);
    expect_ok(ndcl_continue_after(ours, theirs));
    expect_ok(ndcl_reverse(ours, array, NDCL_ALL_AXES));
    expect_ok(ndcl_record_event(ours, &event, NULL));
    expect_ok(ndcl_get_cl_event(event, &reversed));
    fill(memory, 0, 20, reversed, NULL);
    os_sleep_ms(20);
    let_go(gate);

    expect_values(stream, array, VALUES(20, 1, 2, 10));
    expect_error(ndcl_elapsed_ms(theirs, theirs, &(double){0}), NDCL_ERROR_ARGUMENT, "not timed");
    ndcl_destroy_event(theirs);
    ndcl_destroy_event(event);
}

TEST(the_failure_of_an_adopted_event_is_reported)
{
    cl_event failing = clCreateUserEvent(context, NULL);
    ndcl_event *event;
    expect_ok(ndcl_adopt_event(&event, failing));
    clSetUserEventStatus(failing, CL_OUT_OF_RESOURCES);
    expect_error(ndcl_query_event(event, &(bool){0}), NDCL_ERROR_DRIVER, "finish the queued work");
    expect_error(ndcl_wait_event(event), NDCL_ERROR_DRIVER, "finish the queued work");
    ndcl_destroy_event(event);
    clReleaseEvent(failing);
}

TEST(a_profiling_queue_times_our_events_and_the_applications_alike)
{
    cl_command_queue profiling = clCreateCommandQueue(context, id, CL_QUEUE_PROFILING_ENABLE, NULL);
    ndcl_stream *timed;
    expect_ok(ndcl_adopt_queue(device, &timed, profiling));
    ndcl_event *start, *end;
    expect_ok(ndcl_record_event(timed, &start,
                                &(ndcl_event_options){sizeof(ndcl_event_options), .timed = 1}));
    expect_ok(ndcl_wait(timed));
    os_sleep_ms(20);

    cl_mem memory = counting_buffer(0, 2);
    cl_event copied;
    assert_false(clEnqueueCopyBuffer(profiling, memory, memory, 0, 4, 4, 0, NULL, &copied));
    expect_ok(ndcl_adopt_event(&end, copied));
    double ms;
    expect_ok(ndcl_elapsed_ms(start, end, &ms));
    assert_true(ms >= 18);

    ndcl_destroy_event(start);
    ndcl_destroy_event(end);
    clReleaseEvent(copied);
    clReleaseMemObject(memory);
    clReleaseCommandQueue(profiling);
}

TEST(a_buffer_that_was_handed_out_never_serves_another_array)
{
    ndcl_stream *ours = ndcl_default_stream(device);
    ndcl_array first = array_filled(ours, NDCL_I32, NDCL_SHAPE(1000), 1);
    cl_mem memory;
    expect_ok(ndcl_get_cl_buffer(first, &memory, NULL));
    cl_event gate = hold_up(stream);
    fill(memory, 0, 9, NULL, NULL);
    expect_ok(ndcl_release(&first));

    const ndcl_array second = array_filled(ours, NDCL_I32, NDCL_SHAPE(1000), 2);
    let_go(gate);
    expect_ok(ndcl_wait(stream));
    expect_values(ours, second, VALUES(2));
}

TEST(a_buffer_is_handed_out_only_once_its_last_tenant_has_finished)
{
    ndcl_stream *ours = ndcl_default_stream(device);
    const ndcl_array source = array_filled(ours, NDCL_I32, NDCL_SHAPE(2000), 1);
    ndcl_array tenant = {0}, fresh = {0};
    expect_ok(ndcl_copy(ours, ndcl_new(&tenant), source));

    const pthread_t thread = let_go_later(hold_up(ours));
    expect_ok(ndcl_copy(ours, tenant, source));
    expect_ok(ndcl_release(&tenant));
    const uint64_t reuses = memory_of(device).reuses;
    expect_ok(ndcl_allocate(ours, &fresh, NDCL_I32, ndcl_shape_of(source)));
    assert_int_equal(memory_of(device).reuses, reuses + 1);

    cl_mem memory;
    expect_ok(ndcl_get_cl_buffer(fresh, &memory, NULL));
    fill(memory, 0, 9, NULL, NULL);
    expect_ok(ndcl_wait(stream));
    pthread_join(thread, NULL);
    expect_ok(ndcl_wait(ours));
    assert_int_equal(element_at(memory, 0), 9);
}

TEST(overlap_is_seen_between_sub_buffers_and_between_adoptions_of_one_buffer)
{
    enum { COUNT = 1 << 16, SHIFT = 1024, STEP = 3 * COUNT / 8 };
    for (int source_is_whole = 0; source_is_whole < 2; source_is_whole++) {
        cl_mem whole = counting_buffer(0, COUNT + SHIFT);
        const ndcl_array high = take_over(part_of(whole, SHIFT, COUNT), COUNT);
        cl_mem low = source_is_whole ? whole : part_of(whole, 0, COUNT);
        if (!source_is_whole) clReleaseMemObject(whole);

        const uint64_t launches = counters_of(device).launches;
        expect_ok(ndcl_copy(stream, high, take_over(low, COUNT)));
        assert_int_equal(counters_of(device).launches, launches + 2);
        expect_values(stream, ndcl_slice(high, 0, 0, COUNT, STEP), VALUES(0, STEP, 2 * STEP));
    }

    const ndcl_array ours = array_counting(stream, NDCL_I32, NDCL_SHAPE(COUNT), 0);
    cl_mem memory;
    expect_ok(ndcl_get_cl_buffer(ours, &memory, NULL));
    clRetainMemObject(memory);
    expect_ok(ndcl_copy(stream, take_over(memory, COUNT), ndcl_flip(ours, NDCL_ALL_AXES)));
    expect_values(stream, ndcl_slice(ours, 0, 0, COUNT, COUNT - 1), VALUES(COUNT - 1, 0));
}

TEST(sub_buffers_that_lie_apart_need_no_temporary)
{
    cl_mem whole = counting_buffer(0, 2048);
    const ndcl_array low = take_over(part_of(whole, 0, 1024), 1024);
    const ndcl_array high = take_over(part_of(whole, 1024, 1024), 1024);
    const uint64_t launches = counters_of(device).launches;
    expect_ok(ndcl_copy(stream, low, high));
    assert_int_equal(counters_of(device).launches, launches + 1);
    assert_int_equal(element_at(whole, 4), 1025);
    clReleaseMemObject(whole);
}

TEST(a_buffers_flags_are_respected)
{
    const ndcl_array constant = take_over(counting_buffer(CL_MEM_READ_ONLY, 3), 3);
    const ndcl_array hidden = take_over(counting_buffer(CL_MEM_HOST_NO_ACCESS, 3), 3);
    expect_error(ndcl_copy(stream, constant, hidden), NDCL_ERROR_ARGUMENT, "read-only");
    expect_error(ndcl_reverse(stream, constant, NDCL_ALL_AXES), NDCL_ERROR_ARGUMENT, "read-only");
    expect_values(stream, constant, VALUES(0, 1, 2));
    expect_ok(
        ndcl_upload(stream, hidden, ndcl_host((int32_t[]){7, 8, 9}, NDCL_I32, NDCL_SHAPE(3))));
    expect_values(stream, hidden, VALUES(7, 8, 9));
}

TEST(no_arithmetic_or_kernel_writes_a_read_only_buffer)
{
    const ndcl_array x = take_over(counting_buffer(CL_MEM_READ_ONLY, 3), 3);
    const ndcl_array first = ndcl_select(x, 0, 0), one = ndcl_integer(1);
    const ndcl_kernel *map, *reduction, *raw;
    expect_ok(ndcl_define_map(&map, "inout T x", "x++;", NULL));
    expect_ok(ndcl_define_reduction(&reduction, "out T z, in T x", "z = x;", "a + b", "0", NULL));
    expect_ok(ndcl_define_raw(&raw, "out T x[:]", "at(x, 0) = 1;", NDCL_SHAPE(1), NULL));

    const ndcl_status refused = NDCL_ERROR_ARGUMENT;
    expect_error(ndcl_fill(stream, x, one), refused, "read-only");
    expect_error(ndcl_apply(stream, x, NDCL_ADD, NDCL_ARGS(x, one), NULL), refused, "read-only");
    expect_error(ndcl_dot(stream, first, x, x, NULL), refused, "read-only");
    expect_error(ndcl_call(stream, map, NDCL_ARGS(x)), refused, "read-only");
    expect_error(ndcl_call_reduction(stream, reduction, NDCL_ARGS(first, x), NDCL_ALL_AXES, NULL),
                 refused, "read-only");
    expect_error(ndcl_call_raw(stream, raw, NDCL_ARGS(x), NDCL_SHAPE(1)), refused, "read-only");
    expect_values(stream, x, VALUES(0, 1, 2));
}

static void expect_refusal(cl_mem memory, size_t offset, int64_t stride, ndcl_status status,
                           const char *words)
{
    ndcl_array array = {0};
    expect_error(
        ndcl_adopt_buffer(stream, &array, memory, offset, NDCL_I32, NDCL_SHAPE(4), &stride), status,
        words);
    assert_int_equal(array.kind, NDCL_KIND_UNSET);
    if (memory) clReleaseMemObject(memory);
}

TEST(buffers_that_kernels_cannot_use_are_refused)
{
    expect_refusal(NULL, 0, 1, NDCL_ERROR_ARGUMENT, "memory is null");
    expect_refusal(counting_buffer(0, 4), 4, 1, NDCL_ERROR_SHAPE,
                   "1 to 4 of a buffer that holds 4");
    expect_refusal(counting_buffer(0, 4), 0, -1, NDCL_ERROR_SHAPE, "-3 to 0");
    expect_refusal(counting_buffer(0, 8), 2, 1, NDCL_ERROR_ARGUMENT, "multiple of 4 bytes");
    expect_refusal(counting_buffer(0, 4), SIZE_MAX - 3, 1, NDCL_ERROR_SHAPE, "");
    expect_refusal(counting_buffer(0, 4), 0, INT64_MAX, NDCL_ERROR_SHAPE, "strides");
    expect_refusal(counting_buffer(CL_MEM_WRITE_ONLY, 4), 0, 1, NDCL_ERROR_ARGUMENT, "WRITE_ONLY");
    if (bare_device()->device->info.shares_host_memory) {
        static _Alignas(16) int32_t values[5];
        expect_refusal(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 16, values + 1, NULL), 0, 1,
                       NDCL_ERROR_ARGUMENT, "use ndcl_wrap");
    }
}

TEST(objects_of_another_context_and_unordered_queues_are_refused)
{
    ndcl_stream *refused;
    cl_context other = clCreateContext(NULL, 1, &id, NULL, NULL, NULL);
    expect_refusal(clCreateBuffer(other, 0, 16, NULL, NULL), 0, 1, NDCL_ERROR_HANDLE, "context");
    cl_command_queue foreign = clCreateCommandQueue(other, id, 0, NULL);
    expect_error(ndcl_adopt_queue(device, &refused, foreign), NDCL_ERROR_HANDLE, "another context");
    clReleaseCommandQueue(foreign);
    clReleaseContext(other);

    cl_command_queue unordered =
        clCreateCommandQueue(context, id, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    if (!unordered) return; // Not every driver has them.
    expect_error(ndcl_adopt_queue(device, &refused, unordered), NDCL_ERROR_UNSUPPORTED, "of order");
    clReleaseCommandQueue(unordered);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_applications_commands_and_ours_run_in_the_order_of_the_calls),
        cmocka_unit_test(what_was_adopted_is_what_is_handed_out),
        cmocka_unit_test(events_order_the_applications_queue_and_our_stream_both_ways),
        cmocka_unit_test(the_failure_of_an_adopted_event_is_reported),
        cmocka_unit_test(a_profiling_queue_times_our_events_and_the_applications_alike),
        cmocka_unit_test(a_buffer_that_was_handed_out_never_serves_another_array),
        cmocka_unit_test(a_buffer_is_handed_out_only_once_its_last_tenant_has_finished),
        cmocka_unit_test(overlap_is_seen_between_sub_buffers_and_between_adoptions_of_one_buffer),
        cmocka_unit_test(sub_buffers_that_lie_apart_need_no_temporary),
        cmocka_unit_test(a_buffers_flags_are_respected),
        cmocka_unit_test(no_arithmetic_or_kernel_writes_a_read_only_buffer),
        cmocka_unit_test(buffers_that_kernels_cannot_use_are_refused),
        cmocka_unit_test(objects_of_another_context_and_unordered_queues_are_refused),
    };
    return cmocka_run_group_tests(tests, adopt, close_ours_first);
}
