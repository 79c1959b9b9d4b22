// What happens beside a scope sees its work as if that had not been held back.
#include "support/concurrency.h"
#include "support/devices/gate.h"
#include "support/scopes.h"

#include <ndcl_opencl.h>

static ndcl_stream *other_stream(void)
{
    ndcl_stream *other;
    expect_ok(ndcl_create_stream(fixture_device, &other));
    return other;
}

TEST(a_result_is_of_its_inputs_as_they_were)
{
    ndcl_stream *scope = begin(s);
    ndcl_array first = quadruple(scope, x);
    expect_ok(ndcl_copy(scope, x, ndcl_flip(x, NDCL_AXES(0))));
    ndcl_array second = quadruple(scope, x);
    expect_ok(ndcl_upload(s, x, ndcl_host((float[]){7, 8, 9}, NDCL_F32, NDCL_SHAPE(3))));
    expect_ok(ndcl_end_scope(scope, NDCL_KEEP(&first, &second)));
    expect_result(s, &first, VALUES(4, 8, 12));
    expect_result(s, &second, VALUES(12, 8, 4));
}

TEST(an_overlapping_update_reads_before_it_writes)
{
    ndcl_stream *scope = begin(s);
    for (int round = 0; round < 2; round++)
        expect_ok(ndcl_copy(scope, ndcl_slice(x, 0, 1, 3, 1),
                            quadruple(scope, ndcl_slice(x, 0, 0, 2, 1))));
    expect_ok(ndcl_end_scope(scope, NDCL_KEEP_NONE));
    expect_values(s, x, VALUES(1, 4, 16));
}

TEST(a_released_input_is_still_read)
{
    ndcl_array input = floats(s, NDCL_SHAPE(3));
    ndcl_stream *scope = begin(s);
    ndcl_array y = quadruple(scope, input);
    expect_ok(ndcl_release(&input));
    input = array_filled(s, NDCL_F32, NDCL_SHAPE(3), 9);
    expect_ok(ndcl_end_scope(scope, NDCL_KEEP(&y)));
    expect_result(s, &y, VALUES(4, 8, 12));
    expect_ok(ndcl_release(&input));
}

TEST(a_download_computes_only_what_it_needs)
{
    ndcl_stream *scope = begin(s);
    quadruple(scope, ndcl_flip(x, NDCL_AXES(0)));
    expect_values(scope, quadruple(scope, x), VALUES(4, 8, 12));
    expect_ok(ndcl_end_scope(scope, NDCL_KEEP_NONE));
    assert_int_equal(launches_of(s), 1);
}

TEST(an_event_hands_the_work_so_far_to_another_stream)
{
    ndcl_stream *other = other_stream(), *scope = begin(s);
    ndcl_array y = quadruple(scope, x);
    ndcl_event *event;
    expect_ok(ndcl_record_event(scope, &event, NULL));
    expect_ok(ndcl_continue_after(other, event));
    expect_values(other, y, VALUES(4, 8, 12));
    ndcl_destroy_event(event);
    expect_ok(ndcl_end_scope(scope, NDCL_KEEP_NONE));
}

TEST(a_scope_follows_another_streams_event)
{
    need_concurrency();
    ndcl_stream *other = other_stream(), *scope = begin(s);
    ndcl_array three = array_filled(other, NDCL_F32, NDCL_SHAPE(3), 3);
    expect_ok(ndcl_copy(other, x, x));
    expect_ok(ndcl_wait(other));
    cl_event gate = hold_up(other);
    ndcl_event *event;
    expect_ok(ndcl_copy(other, x, three));
    expect_ok(ndcl_record_event(other, &event, NULL));
    expect_ok(ndcl_continue_after(scope, event));
    ndcl_array y = quadruple(scope, x);
    expect_ok(ndcl_end_scope(scope, NDCL_KEEP(&y)));
    let_go(gate);
    expect_result(s, &y, VALUES(12));
    ndcl_destroy_event(event);
    expect_ok(ndcl_release(&three));
}

TEST(after_a_wait_any_stream_may_use_any_array)
{
    ndcl_stream *other = other_stream(), *scope = begin(s);
    const ndcl_array tripled = ndcl_multiply(scope, x, ndcl_real(3));
    ndcl_array again = ndcl_multiply(scope, x, ndcl_real(3));
    ndcl_add(scope, tripled, x);
    ndcl_add(scope, again, x);
    expect_ok(ndcl_wait(scope));

    expect_values(other, tripled, VALUES(3, 6, 9));
    expect_ok(ndcl_upload(other, x, ndcl_host((float[3]){0}, NDCL_F32, NDCL_SHAPE(3))));
    expect_ok(ndcl_wait(other));
    expect_ok(ndcl_end_scope(scope, NDCL_KEEP(&again)));
    expect_result(s, &again, VALUES(3, 6, 9));
}

TEST(after_a_wait_the_host_may_touch_wrapped_memory)
{
    _Alignas(4096) static float memory[1024] = {1, 2, 3};
    ndcl_array whole = {0}, tail = {0};
    if (ndcl_wrap(s, &whole, ndcl_host(memory, NDCL_F32, NDCL_SHAPE(3)))) skip();
    expect_ok(ndcl_wrap(s, &tail, ndcl_host(memory + 1, NDCL_F32, NDCL_SHAPE(2))));
    ndcl_stream *scope = begin(s);
    ndcl_array before = quadruple(scope, whole);
    expect_ok(ndcl_copy(scope, tail, quadruple(scope, tail)));
    ndcl_array after = quadruple(scope, whole);
    expect_values(scope, x, VALUES(1, 2, 3));

    assert_true(memory[2] == 12);
    memory[0] = memory[1] = 0;
    expect_ok(ndcl_end_scope(scope, NDCL_KEEP(&before, &after)));
    expect_result(s, &before, VALUES(4, 8, 12));
    expect_result(s, &after, VALUES(4, 32, 48));
    expect_ok(ndcl_release(&whole) || ndcl_release(&tail));
}

TEST(pinned_memory_is_read_before_it_is_freed)
{
    void *pinned;
    ndcl_array wrapped = {0};
    expect_ok(ndcl_allocate_pinned(fixture_device, &pinned, sizeof(float)));
    *(float *)pinned = 2;
    if (ndcl_wrap(s, &wrapped, ndcl_host(pinned, NDCL_F32, NDCL_SHAPE(1)))) skip();
    ndcl_stream *scope = begin(s);
    ndcl_array y = quadruple(scope, wrapped);
    expect_ok(ndcl_release(&wrapped) || ndcl_free_pinned(fixture_device, pinned));
    assert_int_equal(launches_of(s), 1);
    expect_ok(ndcl_end_scope(scope, NDCL_KEEP(&y)));
    expect_result(s, &y, VALUES(8));
}

TEST(the_applications_own_commands_see_what_was_asked_for_before)
{
    ndcl_stream *scope = begin(s);
    cl_mem memory;
    cl_command_queue queue;
    float found[3];
    expect_ok(ndcl_get_cl_buffer(quadruple(scope, x), &memory, NULL));
    expect_ok(ndcl_get_cl_queue(scope, &queue));
    assert_int_equal(
        clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, sizeof found, found, 0, NULL, NULL), 0);
    assert_memory_equal(found, ((float[]){4, 8, 12}), sizeof found);
    expect_ok(ndcl_end_scope(scope, NDCL_KEEP_NONE));
}

TEST(a_wait_runs_what_a_download_left)
{
    ndcl_stream *scope = begin(s);
    quadruple(scope, x);
    expect_values(scope, x, VALUES(1, 2, 3));
    assert_int_equal(launches_of(s), 0);
    expect_ok(ndcl_wait(scope));
    assert_int_equal(launches_of(s), 1);
    expect_ok(ndcl_end_scope(scope, NDCL_KEEP_NONE));
}

TEST(held_calls_keep_no_memory_that_is_released)
{
    const uint64_t one_array = memory_of(fixture_device).in_use;
    const ndcl_array host = ndcl_host((float[]){1, 2, 3}, NDCL_F32, NDCL_SHAPE(3));
    ndcl_stream *outer = begin(s);
    ndcl_array batch = ndcl_uploaded(outer, host), unused = quadruple(outer, batch);
    ndcl_array written = ndcl_uploaded(outer, host);
    ndcl_fill(outer, written, ndcl_real(1));
    expect_ok(ndcl_release(&unused) || ndcl_release(&written));
    assert_int_equal(memory_of(fixture_device).in_use, 2 * one_array);
    expect_ok(ndcl_end_scope(outer, NDCL_KEEP_NONE));

    outer = begin(s);
    for (int round = 0; round < 4; round++) {
        ndcl_stream *inner = begin(outer);
        batch = ndcl_uploaded(inner, host);
        ndcl_apply(inner, x, NDCL_ADD, NDCL_ARGS(x, batch), NULL);
        if (round % 2) expect_ok(ndcl_release(&batch));
        assert_int_equal(memory_of(fixture_device).in_use, round % 2 ? one_array : 2 * one_array);
        expect_ok(ndcl_end_scope(inner, NDCL_KEEP_NONE));
        assert_int_equal(memory_of(fixture_device).in_use, one_array);
    }
    expect_ok(ndcl_end_scope(outer, NDCL_KEEP_NONE));
    expect_values(s, x, VALUES(5, 10, 15));
}

TEST(a_late_failure_costs_only_what_depends_on_it)
{
    expect_ok(ndcl_set_memory_limit(fixture_device, 1 << 20));
    ndcl_stream *scope = begin(s);
    ndcl_array large;
    ndcl_zeros(scope, &large, NDCL_F32, NDCL_SHAPE(1 << 20));
    ndcl_fill(scope, x, ndcl_real(7));
    expect_error(ndcl_wait(s), NDCL_ERROR_DEVICE_MEMORY, "call 1 of the scope");
    expect_ok(ndcl_wait(s));
    expect_values(s, x, VALUES(7));

    ndcl_stream *inner;
    ndcl_array old = floats(s, NDCL_SHAPE(3));
    assert_int_equal(ndcl_begin_scope(scope, &inner, NULL), NDCL_ERROR_DEVICE_MEMORY);
    old = quadruple(inner, ndcl_adopted(inner, old));
    expect_error(ndcl_end_scope(inner, NDCL_KEEP(&old)), NDCL_ERROR_DEVICE_MEMORY, "call 1 of");
    expect_error(ndcl_end_scope(scope, NDCL_KEEP_NONE), NDCL_ERROR_DEVICE_MEMORY, "call 1 of");
}

TEST(two_scopes_of_one_stream_may_end_in_any_order)
{
    ndcl_stream *first = begin(s), *second = begin(s);
    ndcl_array y = quadruple(second, quadruple(first, x));
    expect_ok(ndcl_end_scope(first, NDCL_KEEP_NONE));
    expect_ok(ndcl_end_scope(second, NDCL_KEEP(&y)));
    expect_result(s, &y, VALUES(16, 32, 48));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        with_device(a_result_is_of_its_inputs_as_they_were),
        with_device(an_overlapping_update_reads_before_it_writes),
        with_device(a_released_input_is_still_read),
        with_device(a_download_computes_only_what_it_needs),
        with_device(an_event_hands_the_work_so_far_to_another_stream),
        with_device(a_scope_follows_another_streams_event),
        with_device(after_a_wait_any_stream_may_use_any_array),
        with_device(after_a_wait_the_host_may_touch_wrapped_memory),
        with_device(pinned_memory_is_read_before_it_is_freed),
        with_device(the_applications_own_commands_see_what_was_asked_for_before),
        with_device(a_wait_runs_what_a_download_left),
        with_device(held_calls_keep_no_memory_that_is_released),
        with_device(a_late_failure_costs_only_what_depends_on_it),
        with_device(two_scopes_of_one_stream_may_end_in_any_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
