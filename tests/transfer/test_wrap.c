#include "support/arrays/literals.h"
#include "support/devices/inside.h"
#include "support/devices/opening.h"
#include "support/harness.h"

#include <ndcl_opencl.h>
#include <stdlib.h>

// Wrapping needs a device that shares host memory, whichever the other tests use.
static ndcl_stream *stream;
static ndcl_device *device;

static int open_cpu(void **state)
{
    (void)state;
    device = open_with((ndcl_open_options){.device = "cpu"});
    stream = ndcl_default_stream(device);
    return 0;
}

static int close_cpu(void **state)
{
    (void)state;
    ndcl_close(device);
    return 0;
}

static ndcl_array wrap(ndcl_array host)
{
    ndcl_array array = {0};
    expect_ok(ndcl_wrap(stream, &array, host));
    return array;
}

TEST(the_device_works_in_the_callers_memory_and_nowhere_beside_it)
{
    enum { COUNT = 10007 };
    const uint64_t allocations = memory_of(device).allocations;
    for (int32_t skipped = 0; skipped < 4; skipped++) {
        int32_t *values = counting_integers(COUNT);
        ndcl_array array = wrap(ndcl_host(values + skipped, NDCL_I32, NDCL_SHAPE(COUNT - 4)));
        expect_ok(ndcl_reverse(stream, array, NDCL_ALL_AXES));
        expect_ok(ndcl_release(&array));
        expect_ok(ndcl_wait(stream));

        const int32_t last = skipped + COUNT - 5;
        for (int32_t i = 0; i < COUNT; i++)
            assert_int_equal(values[i], i < skipped || i > last ? i : skipped + last - i);
        free(values);
    }
    assert_int_equal(memory_of(device).allocations, allocations);
}

TEST(any_host_view_can_be_wrapped_and_later_writes_show)
{
    int32_t values[] = {0, 1, 2, 3, 4, 5};
    const int64_t strides[] = {-1, -3};
    ndcl_array array = wrap(ndcl_host_strided(&values[5], NDCL_I32, NDCL_SHAPE(2, 2), strides));
    expect_values(stream, array, VALUES(5, 2, 4, 1));
    values[2] = 9;
    expect_values(stream, array, VALUES(5, 9, 4, 1));
    expect_ok(ndcl_release(&array));

    array = wrap(ndcl_host(NULL, NDCL_I32, NDCL_SHAPE(0, 3)));
    expect_shape(array, NDCL_SHAPE(0, 3));
    expect_ok(ndcl_release(&array));
}

TEST(overlap_is_seen_between_wraps_and_with_the_memory_itself)
{
    // A shift of whole pages gives the two arrays the same offset, in buffers that differ.
    enum { COUNT = 1 << 16, SHIFT = 1024 };
    for (int uploads = 0; uploads < 2; uploads++) {
        int32_t *values = counting_integers(COUNT + SHIFT);
        const ndcl_array host = ndcl_host(values, NDCL_I32, NDCL_SHAPE(COUNT));
        ndcl_array low = wrap(host),
                   high = wrap(ndcl_host(values + SHIFT, NDCL_I32, NDCL_SHAPE(COUNT)));
        expect_ok(uploads ? ndcl_upload(stream, high, host) : ndcl_copy(stream, high, low));
        expect_ok(ndcl_wait(stream));
        for (int32_t i = 0; i < COUNT; i++)
            assert_int_equal(values[SHIFT + i], i);
        expect_ok(ndcl_release(&low));
        expect_ok(ndcl_release(&high));
        free(values);
    }
}

TEST(a_scan_between_shifted_wraps_is_not_taken_for_one_in_place)
{
    enum { COUNT = 1 << 16, SHIFT = 1024 };
    int32_t *values = counting_integers(COUNT + SHIFT);
    ndcl_array low = wrap(ndcl_host(values, NDCL_I32, NDCL_SHAPE(COUNT))),
               high = wrap(ndcl_host(values + SHIFT, NDCL_I32, NDCL_SHAPE(COUNT)));
    expect_ok(ndcl_scan(stream, high, NDCL_MAX, low, 0, NULL));
    expect_ok(ndcl_wait(stream));
    for (int32_t i = 0; i < COUNT; i++)
        assert_int_equal(values[SHIFT + i], i);
    expect_ok(ndcl_release(&low));
    expect_ok(ndcl_release(&high));
    free(values);
}

static char *start_of_buffer(ndcl_array array, size_t *bytes)
{
    cl_mem memory;
    char *start;
    expect_ok(ndcl_get_cl_buffer(array, &memory, &(size_t){0}));
    assert_false(clGetMemObjectInfo(memory, CL_MEM_HOST_PTR, sizeof start, &start, NULL));
    assert_false(clGetMemObjectInfo(memory, CL_MEM_SIZE, sizeof *bytes, bytes, NULL));
    return start;
}

TEST(aligned_neighbours_in_one_page_get_buffers_that_do_not_overlap)
{
    enum { COUNT = 256 };
    if (device_behind(device)->physical.alignment > COUNT * sizeof(int32_t)) skip();
    _Alignas(4096) int32_t values[2][COUNT] = {{1, 2, 3}};
    ndcl_array low = wrap(ndcl_host(values[0], NDCL_I32, NDCL_SHAPE(COUNT))),
               high = wrap(ndcl_host(values[1], NDCL_I32, NDCL_SHAPE(COUNT)));
    size_t bytes;
    assert_ptr_equal(start_of_buffer(high, &bytes), values[1]);
    assert_ptr_equal(start_of_buffer(low, &bytes), values[0]);
    assert_int_equal(bytes, sizeof values[0]);

    expect_ok(ndcl_copy(stream, high, low));
    expect_ok(ndcl_wait(stream));
    assert_memory_equal(values[1], ((int32_t[COUNT]){1, 2, 3}), sizeof values[1]);
    expect_ok(ndcl_release(&low));
    expect_ok(ndcl_release(&high));
}

TEST(neighbours_that_meet_anywhere_keep_their_own_elements)
{
    int32_t values[] = {1, 2, 3, 0, 0, 0, 7};
    ndcl_array low = wrap(ndcl_host(values, NDCL_I32, NDCL_SHAPE(3))),
               high = wrap(ndcl_host(values + 3, NDCL_I32, NDCL_SHAPE(3)));
    expect_ok(ndcl_copy(stream, high, low));
    expect_ok(ndcl_reverse(stream, low, NDCL_ALL_AXES));
    expect_ok(ndcl_wait(stream));
    assert_memory_equal(values, ((int32_t[]){3, 2, 1, 1, 2, 3, 7}), sizeof values);
    expect_ok(ndcl_release(&low));
    expect_ok(ndcl_release(&high));
}

TEST(misaligned_memory_and_devices_with_their_own_are_refused)
{
    int32_t values[2] = {0};
    ndcl_array array = {0};
    expect_error(ndcl_wrap(stream, &array, ndcl_host((char *)values + 1, NDCL_I32, NDCL_RANK_0)),
                 NDCL_ERROR_ARGUMENT, "i32 must lie at a multiple of 4 bytes");

    ndcl_device *discrete = open_with((ndcl_open_options){0});
    device_behind(discrete)->physical.info.shares_host_memory = false;
    expect_error(
        ndcl_wrap(ndcl_default_stream(discrete), &array, ndcl_host(values, NDCL_I32, NDCL_RANK_0)),
        NDCL_ERROR_UNSUPPORTED, "upload instead");
    assert_int_equal(array.kind, NDCL_KIND_UNSET);
    ndcl_close(discrete);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_device_works_in_the_callers_memory_and_nowhere_beside_it),
        cmocka_unit_test(any_host_view_can_be_wrapped_and_later_writes_show),
        cmocka_unit_test(overlap_is_seen_between_wraps_and_with_the_memory_itself),
        cmocka_unit_test(a_scan_between_shifted_wraps_is_not_taken_for_one_in_place),
        cmocka_unit_test(aligned_neighbours_in_one_page_get_buffers_that_do_not_overlap),
        cmocka_unit_test(neighbours_that_meet_anywhere_keep_their_own_elements),
        cmocka_unit_test(misaligned_memory_and_devices_with_their_own_are_refused),
    };
    return cmocka_run_group_tests(tests, open_cpu, close_cpu);
}
