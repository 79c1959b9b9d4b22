#include "base/os.h"
#include "support/devices/gate.h"
#include "support/devices/inside.h"
#include "support/devices/opening.h"
#include "support/harness.h"

static const ndcl_event_options timed = {sizeof timed, .timed = 1};

// Each has a context of its own.
static ndcl_device *device, *other_device;

static int open_both(void **state)
{
    (void)state;
    device = open_with((ndcl_open_options){0});
    other_device = open_with((ndcl_open_options){0});
    return 0;
}

static int close_both(void **state)
{
    (void)state;
    ndcl_close(device);
    ndcl_close(other_device);
    return 0;
}

static ndcl_stream *new_stream(ndcl_device *on)
{
    ndcl_stream *stream;
    expect_ok(ndcl_create_stream(on, &stream));
    return stream;
}

static ndcl_event *record(ndcl_stream *stream, const ndcl_event_options *options)
{
    ndcl_event *event;
    expect_ok(ndcl_record_event(stream, &event, options));
    return event;
}

static bool is_done(ndcl_event *event)
{
    bool done;
    expect_ok(ndcl_query_event(event, &done));
    return done;
}

static double elapsed(ndcl_event *from, ndcl_event *to)
{
    double ms;
    expect_ok(ndcl_elapsed_ms(from, to, &ms));
    return ms;
}

TEST(an_event_is_done_after_the_work_before_it_and_not_the_work_after)
{
    ndcl_stream *stream = new_stream(device);
    for (int is_timed = 0; is_timed < 2; is_timed++) {
        ndcl_event *before = record(stream, is_timed ? &timed : NULL);
        expect_ok(ndcl_wait_event(before));
        cl_event gate = hold_up(stream);
        ndcl_event *after = record(stream, is_timed ? &timed : NULL);
        os_sleep_ms(20);
        const bool early = is_done(before), late = is_done(after);
        let_go(gate);
        assert_true(early && !late);

        expect_ok(ndcl_wait_event(after));
        assert_true(is_done(after));
        ndcl_destroy_event(before);
        ndcl_destroy_event(after);
    }
}

TEST(a_stream_waits_for_an_event_of_its_own_device_or_of_another)
{
    for (int across = 0; across < 2; across++) {
        ndcl_stream *first = new_stream(device);
        ndcl_stream *second = new_stream(across ? other_device : device);
        cl_event gate = hold_up(first);
        ndcl_event *awaited = record(first, NULL);
        expect_ok(ndcl_continue_after(second, awaited));
        ndcl_destroy_event(awaited);

        ndcl_event *passed = record(second, NULL);
        os_sleep_ms(20);
        const bool passed_early = is_done(passed);
        let_go(gate);
        assert_false(passed_early);
        expect_ok(ndcl_wait_event(passed));

        // An event that is done already holds nothing up.
        expect_ok(ndcl_continue_after(first, passed));
        expect_ok(ndcl_wait(first));
        ndcl_destroy_event(passed);
    }
}

static bool give_up_the_second_time(void *asked)
{
    return ++*(int *)asked == 2;
}

static bool open_the_gate(void *gate)
{
    cl_event *closed = gate;
    if (*closed) let_go(*closed);
    *closed = NULL;
    return false;
}

TEST(an_interruptible_wait_ends_with_the_work_or_when_its_test_gives_up)
{
    ndcl_stream *stream = new_stream(device);
    for (int is_for_event = 0; is_for_event < 2; is_for_event++) {
        cl_event gate = hold_up(stream);
        ndcl_event *end = record(stream, NULL);
        int asked = 0;
        expect_ok(is_for_event ? ndcl_wait_event_interruptibly(end, give_up_the_second_time, &asked)
                               : ndcl_wait_interruptibly(stream, give_up_the_second_time, &asked));
        const bool was_done = is_done(end);
        expect_ok(is_for_event ? ndcl_wait_event_interruptibly(end, open_the_gate, &gate)
                               : ndcl_wait_interruptibly(stream, open_the_gate, &gate));
        assert_true(asked == 2 && !was_done && is_done(end));
        ndcl_destroy_event(end);
    }
    expect_error(ndcl_wait_interruptibly(stream, NULL, NULL), NDCL_ERROR_ARGUMENT,
                 "is_interrupted is null");
    expect_error(ndcl_wait_event_interruptibly(NULL, open_the_gate, NULL), NDCL_ERROR_ARGUMENT,
                 "event is null");
}

TEST(times_are_those_at_which_the_stream_reached_the_events)
{
    ndcl_stream *stream = new_stream(device);
    const double began = os_now_ms();
    ndcl_event *start = record(stream, &timed);
    expect_ok(ndcl_wait_event(start));
    cl_event gate = hold_up(stream);
    ndcl_event *end = record(stream, &timed);
    os_sleep_ms(50);
    let_go(gate);

    const double ms = elapsed(start, end), outside = os_now_ms() - began;
    if (ms < 45 || ms > outside * 1.1) fail_case("%g ms is not from 50 to %g", ms, outside);
    assert_true(elapsed(end, start) == -ms);
    ndcl_destroy_event(start);
    ndcl_destroy_event(end);

    cl_command_queue_properties has;
    clGetCommandQueueInfo(stream_behind(stream)->queue.id, CL_QUEUE_PROPERTIES, sizeof has, &has,
                          NULL);
    assert_false(has & CL_QUEUE_PROFILING_ENABLE);
}

TEST(an_event_outlives_its_device)
{
    ndcl_device *brief = open_with((ndcl_open_options){0});
    ndcl_event *start = record(ndcl_default_stream(brief), &timed);
    ndcl_event *end = record(ndcl_default_stream(brief), &timed);
    ndcl_close(brief);

    assert_true(is_done(end));
    assert_true(elapsed(start, end) >= 0);
    expect_ok(ndcl_continue_after(ndcl_default_stream(device), end));
    expect_ok(ndcl_wait(ndcl_default_stream(device)));
    ndcl_destroy_event(start);
    ndcl_destroy_event(end);
}

TEST(untimed_null_and_destroyed_events_are_refused)
{
    ndcl_stream *stream = ndcl_default_stream(device);
    ndcl_event *plain = record(stream, NULL), *stamped = record(stream, &timed);
    double ms;
    expect_error(ndcl_elapsed_ms(stamped, plain, &ms), NDCL_ERROR_ARGUMENT, "end is not timed");
    expect_error(ndcl_record_event(stream, NULL, NULL), NDCL_ERROR_ARGUMENT, "event is null");
    expect_error(ndcl_wait_event(NULL), NDCL_ERROR_ARGUMENT, "event is null");

    ndcl_destroy_event(plain);
    ndcl_destroy_event(plain);
    expect_error(ndcl_continue_after(stream, plain), NDCL_ERROR_HANDLE, "event was destroyed");
    expect_error(ndcl_query_event(plain, &(bool){0}), NDCL_ERROR_HANDLE, "event was destroyed");
    expect_error(ndcl_elapsed_ms(plain, stamped, &ms), NDCL_ERROR_HANDLE, "start was destroyed");
    ndcl_destroy_event(stamped);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_event_is_done_after_the_work_before_it_and_not_the_work_after),
        cmocka_unit_test(a_stream_waits_for_an_event_of_its_own_device_or_of_another),
        cmocka_unit_test(an_interruptible_wait_ends_with_the_work_or_when_its_test_gives_up),
        cmocka_unit_test(times_are_those_at_which_the_stream_reached_the_events),
        cmocka_unit_test(an_event_outlives_its_device),
        cmocka_unit_test(untimed_null_and_destroyed_events_are_refused),
    };
    return cmocka_run_group_tests(tests, open_both, close_both);
}
