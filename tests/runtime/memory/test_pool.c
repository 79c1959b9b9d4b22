#include "base/os.h"
#include "support/arrays/literals.h"
#include "support/concurrency.h"
#include "support/devices/gate.h"
#include "support/devices/opening.h"
#include "support/harness.h"

#include <stdatomic.h>
#include <string.h>

enum { MIB = 1 << 20 };

static ndcl_device *device;
static ndcl_stream *first, *second;

static int open_device(void **state)
{
    (void)state;
    device = open_with((ndcl_open_options){0});
    first = ndcl_default_stream(device);
    return (int)ndcl_create_stream(device, &second);
}

static int close_device(void **state)
{
    (void)state;
    ndcl_close(device);
    return 0;
}

static ndcl_array take(ndcl_stream *stream, int64_t bytes)
{
    ndcl_array array = {0};
    expect_ok(ndcl_allocate(stream, &array, NDCL_U8, NDCL_SHAPE(bytes)));
    return array;
}

static void leave_idle(ndcl_stream *stream, int64_t bytes)
{
    ndcl_array array = take(stream, bytes);
    expect_ok(ndcl_release(&array));
}

TEST(a_released_buffer_serves_a_request_of_about_its_size)
{
    leave_idle(first, MIB);
    assert_int_equal(memory_of(device).idle, MIB);
    take(first, MIB - 1000);
    take(first, 2 * (int64_t)MIB);

    const ndcl_memory_stats stats = memory_of(device);
    assert_int_equal(stats.allocations, 2);
    assert_int_equal(stats.reuses, 1);
    assert_int_equal(stats.in_use, 3 * MIB);
    assert_int_equal(stats.idle, 0);
}

TEST(trimming_gives_back_the_oldest_first_and_leaves_the_peak)
{
    leave_idle(first, 2 * (int64_t)MIB);
    leave_idle(first, MIB);
    expect_ok(ndcl_trim_memory(device, UINT64_MAX));
    assert_int_equal(memory_of(device).idle, 3 * MIB);
    expect_ok(ndcl_trim_memory(device, 2 * (uint64_t)MIB));
    assert_int_equal(memory_of(device).idle, MIB);
    expect_ok(ndcl_trim_memory(device, 0));
    assert_int_equal(memory_of(device).idle, 0);
    assert_int_equal(memory_of(device).peak_in_use, 2 * MIB);
}

TEST(idle_buffers_make_way_before_the_limit_refuses)
{
    const uint64_t whole_device = memory_of(device).limit;
    expect_ok(ndcl_set_memory_limit(device, 4 * (uint64_t)MIB));
    leave_idle(first, 2 * (int64_t)MIB);
    take(first, 3 * (int64_t)MIB);
    assert_int_equal(memory_of(device).idle, 0);

    ndcl_array refused = {0};
    expect_error(ndcl_allocate(first, &refused, NDCL_U8, NDCL_SHAPE(MIB + 1)),
                 NDCL_ERROR_DEVICE_MEMORY,
                 "cannot allocate 1048577 bytes, with 3145728 in use under a limit of 4194304");
    take(first, MIB);

    expect_ok(ndcl_set_memory_limit(device, 0));
    assert_int_equal(memory_of(device).limit, whole_device);
    take(first, MIB + 1);
}

TEST(rounding_does_not_refuse_an_array_that_fits_the_limit)
{
    expect_ok(ndcl_set_memory_limit(device, 1000001));
    take(first, 1000001);
    assert_int_equal(memory_of(device).in_use, 1000001);
}

TEST(a_lower_limit_trims_the_pool_and_spares_the_arrays)
{
    const ndcl_array kept = array_filled(first, NDCL_U8, NDCL_SHAPE(MIB), 7);
    leave_idle(first, MIB);
    expect_ok(ndcl_set_memory_limit(device, 1));
    assert_int_equal(memory_of(device).idle, 0);
    expect_values(first, kept, VALUES(7));
}

// Queues a write of ones to a new buffer, and releases the buffer.
static void abandon_busy_buffer(ndcl_stream *stream)
{
    void *ones;
    expect_ok(ndcl_allocate_pinned(device, &ones, 1));
    *(uint8_t *)ones = 1;
    ndcl_array array = {0};
    expect_ok(ndcl_upload_async(stream, ndcl_new(&array), ndcl_host(ones, NDCL_U8, NDCL_SHAPE(1))));
    expect_ok(ndcl_release(&array));
}

TEST(another_stream_gets_a_buffer_only_after_its_work_was_waited_for)
{
    cl_event gate = hold_up(first);
    abandon_busy_buffer(first);
    take(second, 1);
    let_go(gate);
    assert_int_equal(memory_of(device).reuses, 0);

    expect_ok(ndcl_wait(first));
    take(second, 1);
    assert_int_equal(memory_of(device).reuses, 1);
}

// The caller has queued nothing on the array, and so has no reason to wait.
TEST(an_array_moved_to_another_stream_is_safe_from_its_buffers_last_owner)
{
    cl_event gate = hold_up(first);
    abandon_busy_buffer(first);
    const ndcl_array heir = take(first, 1);
    assert_int_equal(memory_of(device).reuses, 1);

    const pthread_t thread = let_go_later(gate);
    expect_ok(ndcl_upload(second, heir, ndcl_host(&(uint8_t){2}, NDCL_U8, NDCL_SHAPE(1))));
    pthread_join(thread, NULL);
    expect_ok(ndcl_wait(first));
    expect_values(second, heir, VALUES(2));
}

TEST(a_buffer_that_two_streams_used_is_reused_once_the_other_is_done_with_it)
{
    ndcl_array shared = array_filled(first, NDCL_U8, NDCL_SHAPE(1), 1);
    expect_ok(ndcl_wait(first));
    cl_event gate = hold_up(second);
    uint8_t value = 0;
    expect_ok(ndcl_download_async(second, ndcl_host(&value, NDCL_U8, NDCL_SHAPE(1)), shared));
    expect_ok(ndcl_release(&shared));
    take(first, 1);
    let_go(gate);
    assert_int_equal(memory_of(device).reuses, 0);
    assert_int_equal(memory_of(device).idle, 512);

    expect_ok(ndcl_wait(second));
    take(first, 1);
    assert_int_equal(memory_of(device).reuses, 1);
    assert_int_equal(value, 1);
}

// Each round leaves a released buffer with a read still queued, and waits only now and then.
static void *churn(void *stream)
{
    enum { ROUNDS = 300 };
    static atomic_int threads;
    const int32_t base = atomic_fetch_add(&threads, 1) * ROUNDS;
    int32_t sent[ROUNDS], received[ROUNDS];
    ndcl_status status = NDCL_OK;
    for (int i = 0; i < ROUNDS && !status; i++) {
        ndcl_array array = {0};
        sent[i] = base + i;
        status =
            ndcl_upload_async(stream, ndcl_new(&array), ndcl_host(&sent[i], NDCL_I32, NDCL_RANK_0));
        if (!status)
            status =
                ndcl_download_async(stream, ndcl_host(&received[i], NDCL_I32, NDCL_RANK_0), array);
        ndcl_release(&array);
        if (!status && i % 7 == 0) status = ndcl_wait(stream);
    }
    if (ndcl_wait(stream) || status) return NULL;
    return memcmp(sent, received, sizeof sent) == 0 ? stream : NULL;
}

TEST(threads_that_share_the_pool_keep_their_own_data)
{
    const pthread_t thread = start_thread(churn, second);
    void *ours = churn(first), *theirs;
    pthread_join(thread, &theirs);
    assert_true(ours && theirs);
    assert_int_equal(memory_of(device).in_use, 0);
}

int main(void)
{
    struct CMUnitTest tests[] = {
        cmocka_unit_test(a_released_buffer_serves_a_request_of_about_its_size),
        cmocka_unit_test(trimming_gives_back_the_oldest_first_and_leaves_the_peak),
        cmocka_unit_test(idle_buffers_make_way_before_the_limit_refuses),
        cmocka_unit_test(rounding_does_not_refuse_an_array_that_fits_the_limit),
        cmocka_unit_test(a_lower_limit_trims_the_pool_and_spares_the_arrays),
        cmocka_unit_test(another_stream_gets_a_buffer_only_after_its_work_was_waited_for),
        cmocka_unit_test(an_array_moved_to_another_stream_is_safe_from_its_buffers_last_owner),
        cmocka_unit_test(a_buffer_that_two_streams_used_is_reused_once_the_other_is_done_with_it),
        cmocka_unit_test(threads_that_share_the_pool_keep_their_own_data),
    };
    for (int i = 0; i < LENGTH_OF(tests); i++) {
        tests[i].setup_func = open_device;
        tests[i].teardown_func = close_device;
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
