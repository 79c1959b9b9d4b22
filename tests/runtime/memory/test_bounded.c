// A host that runs ahead of the device waits, so that memory stays within its limits.
#include "base/os.h"
#include "runtime/streams/stream.h"
#include "support/arrays/literals.h"
#include "support/concurrency.h"
#include "support/devices/gate.h"
#include "support/devices/opening.h"
#include "support/harness.h"

#include <ndcl_opencl.h>

enum { KIB = 1 << 10, LIMIT = 256 * KIB, ROUNDS = 40 };

static ndcl_device *device;
static ndcl_stream *first, *second;
static uint8_t *pinned;

static int open_limited(void **state)
{
    (void)state;
    device = open_with((ndcl_open_options){0});
    first = ndcl_default_stream(device);
    expect_ok(ndcl_create_stream(device, &second));
    expect_ok(ndcl_allocate_pinned(device, (void **)&pinned, (size_t)2 * ROUNDS));
    return (int)ndcl_set_memory_limit(device, LIMIT);
}

static int close_limited(void **state)
{
    (void)state;
    ndcl_close(device);
    return 0;
}

static ndcl_array pinned_byte(int index)
{
    return ndcl_host(pinned + index, NDCL_U8, NDCL_RANK_0);
}

static void expect_within_limit(void)
{
    const ndcl_memory_stats stats = memory_of(device);
    assert_in_range(stats.in_use + stats.idle + stats.draining, 0, LIMIT);
}

// Opens a gate once the test's loop has stopped getting on, and notes how far that was.
static atomic_int rounds_done;
static int rounds_while_held;

static void *let_go_when_stalled(void *gate)
{
    for (int seen = -1; seen != rounds_done || !seen; os_sleep_ms(100))
        seen = rounds_done;
    rounds_while_held = rounds_done;
    let_go(gate);
    return NULL;
}

static pthread_t hold_until_stalled(ndcl_stream *stream)
{
    rounds_done = 0;
    return start_thread(let_go_when_stalled, hold_up(stream));
}

static void pass_on(ndcl_stream *from, ndcl_stream *to)
{
    ndcl_event *event;
    expect_ok(ndcl_record_event(from, &event, NULL));
    expect_ok(ndcl_continue_after(to, event));
    ndcl_destroy_event(event);
}

// Each round's byte comes back only if no later round got its buffer too soon.
static void run_pipeline(ndcl_stream *consumer, int64_t bytes, int64_t growth)
{
    for (int round = 0; round < ROUNDS; round++, rounds_done++) {
        pinned[round] = (uint8_t)(round + 1);
        ndcl_array array = {0};
        expect_ok(ndcl_allocate(first, &array, NDCL_U8, NDCL_SHAPE(bytes + round * growth)));
        const ndcl_array element = ndcl_select(array, 0, 0);
        expect_ok(ndcl_upload_async(first, element, pinned_byte(round)));
        pass_on(first, consumer);
        expect_ok(ndcl_download_async(consumer, pinned_byte(ROUNDS + round), element));
        expect_ok(ndcl_release(&array));
        expect_within_limit();
    }
    expect_ok(ndcl_wait(consumer));
    assert_memory_equal(pinned, pinned + ROUNDS, ROUNDS);
}

TEST(a_pipeline_of_two_streams_waits_at_the_limit_and_reuses_its_buffers)
{
    const pthread_t thread = hold_until_stalled(second);
    run_pipeline(second, LIMIT / 4, 0);
    pthread_join(thread, NULL);
    assert_in_range(rounds_while_held, 1, 4);
    assert_in_range(memory_of(device).allocations, 1, 4);
    assert_int_equal(memory_of(device).allocations + memory_of(device).reuses, ROUNDS);
}

TEST(one_stream_waits_at_the_limit_when_no_size_comes_twice)
{
    const pthread_t thread = hold_until_stalled(first);
    run_pipeline(first, LIMIT / 8, LIMIT / 64);
    pthread_join(thread, NULL);
    assert_in_range(rounds_while_held, 1, 6);
}

static ndcl_array take_busy(ndcl_stream *stream, int64_t bytes)
{
    ndcl_array array = {0};
    expect_ok(ndcl_allocate(stream, &array, NDCL_U8, NDCL_SHAPE(bytes)));
    expect_ok(ndcl_upload_async(stream, ndcl_select(array, 0, 0), pinned_byte(0)));
    return array;
}

TEST(a_stream_that_is_held_up_does_not_stop_another_that_has_room)
{
    cl_event gate = hold_up(first);
    ndcl_array held = take_busy(first, LIMIT / 2);
    expect_ok(ndcl_release(&held));
    for (int round = 0; round < 4; round++) {
        ndcl_array array = take_busy(second, LIMIT / 2 - 16 * KIB * round);
        expect_ok(ndcl_release(&array));
        expect_within_limit();
    }
    let_go(gate);
}

TEST(a_trimmed_buffer_counts_until_its_work_ends)
{
    cl_event gate = hold_up(first);
    ndcl_array array = take_busy(first, KIB);
    expect_ok(ndcl_release(&array));
    expect_ok(ndcl_trim_memory(device, 0));
    const ndcl_memory_stats busy = memory_of(device);
    let_go(gate);
    assert_int_equal(busy.idle, 0);
    assert_int_equal(busy.draining, KIB);
    expect_ok(ndcl_wait(first));
    assert_int_equal(memory_of(device).draining, 0);
}

TEST(a_buffer_that_the_application_has_seen_is_never_reused)
{
    ndcl_array array = take_busy(first, KIB);
    cl_mem memory;
    expect_ok(ndcl_get_cl_buffer(array, &memory, &(size_t){0}));
    expect_ok(ndcl_release(&array));
    expect_ok(ndcl_wait(first));
    assert_int_equal(memory_of(device).idle + memory_of(device).draining, 0);
}

static void expect_paced(void (*queue_one)(ndcl_array pair))
{
    const ndcl_array pair = array_of(first, NDCL_F32, NDCL_SHAPE(2), VALUES(1, 2));
    queue_one(pair);
    expect_ok(ndcl_wait(first));

    const pthread_t thread = hold_until_stalled(first);
    for (; rounds_done < 2 * FREE_COMMANDS + 3; rounds_done++)
        queue_one(pair);
    pthread_join(thread, NULL);
    assert_in_range(rounds_while_held, 1, 2 * FREE_COMMANDS);
    expect_values(first, pair, VALUES(1, 2));
}

static void launch(ndcl_array pair)
{
    expect_ok(ndcl_reverse(first, pair, NDCL_AXES(0)));
}

static void move_a_byte(ndcl_array pair)
{
    expect_ok(ndcl_download_async(first, ndcl_host(pinned, NDCL_F32, NDCL_SHAPE(2)), pair));
}

static void record(ndcl_array pair)
{
    (void)pair;
    ndcl_event *event;
    expect_ok(ndcl_record_event(first, &event, NULL));
    ndcl_destroy_event(event);
}

TEST(a_host_that_is_far_ahead_waits_whatever_it_queues)
{
    expect_paced(launch);
    expect_paced(move_a_byte);
    expect_paced(record);
}

TEST(a_host_may_queue_the_free_commands_behind_a_gate_of_its_own)
{
    const ndcl_array pair = array_of(first, NDCL_F32, NDCL_SHAPE(2), VALUES(1, 2));
    cl_event gate = hold_up(first);
    for (int i = 0; i < FREE_COMMANDS - 1; i++)
        launch(pair);
    let_go(gate);
    expect_values(first, pair, VALUES(2, 1));
}

int main(void)
{
    struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pipeline_of_two_streams_waits_at_the_limit_and_reuses_its_buffers),
        cmocka_unit_test(one_stream_waits_at_the_limit_when_no_size_comes_twice),
        cmocka_unit_test(a_stream_that_is_held_up_does_not_stop_another_that_has_room),
        cmocka_unit_test(a_trimmed_buffer_counts_until_its_work_ends),
        cmocka_unit_test(a_buffer_that_the_application_has_seen_is_never_reused),
        cmocka_unit_test(a_host_that_is_far_ahead_waits_whatever_it_queues),
        cmocka_unit_test(a_host_may_queue_the_free_commands_behind_a_gate_of_its_own),
    };
    for (int i = 0; i < LENGTH_OF(tests); i++) {
        tests[i].setup_func = open_limited;
        tests[i].teardown_func = close_limited;
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
