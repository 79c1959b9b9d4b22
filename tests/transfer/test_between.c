#include "base/os.h"
#include "runtime/memory/relay.h"
#include "support/arrays/literals.h"
#include "support/devices/gate.h"
#include "support/devices/inside.h"
#include "support/devices/opening.h"
#include "support/harness.h"

#include <stdlib.h>

// Two devices where the machine has two that are alike, and otherwise one that is opened twice.
static ndcl_device *sender, *receiver;
static ndcl_stream *from, *to;

static int open_both(void **state)
{
    (void)state;
    setenv("POCL_DEVICES", "pthread pthread", 1);
    const file_path selector =
        os_path("rank:%s", getenv("NDCL_DEVICE") ? getenv("NDCL_DEVICE") : "");
    setenv("LOCAL_RANK", "0", 1);
    sender = open_with((ndcl_open_options){.device = selector.text});
    setenv("LOCAL_RANK", "1", 1);
    receiver = open_with((ndcl_open_options){.device = selector.text});
    from = ndcl_default_stream(sender);
    to = ndcl_default_stream(receiver);
    return 0;
}

static int close_both(void **state)
{
    (void)state;
    ndcl_close(sender);
    ndcl_close(receiver);
    return 0;
}

static void expect_arrival(ndcl_array source, value_list values)
{
    ndcl_array copy = {0};
    expect_ok(ndcl_copy_between(to, ndcl_new(&copy), from, source));
    expect_shape(copy, ndcl_shape_of(source));
    expect_values(to, copy, values);
    expect_ok(ndcl_release(&copy));
}

TEST(any_view_arrives_by_either_route)
{
    bool *is_mapped = &device_behind(sender)->physical.info.shares_host_memory;
    const ndcl_array a = array_counting(from, NDCL_F32, NDCL_SHAPE(2, 3), 0);
    for (int route = 0; route < 2; route++, *is_mapped = !*is_mapped) {
        expect_arrival(a, VALUES(0, 1, 2, 3, 4, 5));
        expect_arrival(ndcl_select(a, 0, 1), VALUES(3, 4, 5));
        expect_arrival(ndcl_rot90(a, 1, 0, 1), VALUES(2, 5, 1, 4, 0, 3));
        expect_arrival(ndcl_slice(a, 1, NDCL_OMIT, NDCL_OMIT, -2), VALUES(2, 0, 5, 3));
        expect_arrival(ndcl_broadcast(ndcl_select(a, 1, 1), NDCL_SHAPE(2, 2)), VALUES(1, 4, 1, 4));
        expect_arrival(ndcl_select(ndcl_select(a, 0, 1), 0, 1), VALUES(4));
        expect_arrival(ndcl_slice(a, 0, 0, 0, 1), (value_list){0});
    }
}

TEST(a_given_destination_is_written_and_nothing_beside_it)
{
    const ndcl_array source = array_counting(from, NDCL_I32, NDCL_SHAPE(3), 1);
    const ndcl_array target = array_filled(to, NDCL_U32, NDCL_SHAPE(3, 3), 0);
    expect_ok(ndcl_copy_between(to, ndcl_select(target, 0, 2), from, source));
    expect_ok(ndcl_copy_between(to, ndcl_select(target, 1, 1), from, source));
    expect_values(to, target, VALUES(0, 1, 0, 0, 2, 0, 1, 3, 3));
}

TEST(elements_are_converted_on_arrival)
{
    const ndcl_array source = array_of(from, NDCL_F32, NDCL_SHAPE(3), VALUES(1.5, 0, -1e9));
    ndcl_array ends = {0};
    expect_ok(
        ndcl_copy_between(to, ndcl_new_as(&ends, NDCL_I16), from, ndcl_slice(source, 0, 0, 3, 2)));
    expect_values(to, ends, VALUES(1, INT16_MIN));
}

TEST(a_large_array_crosses_in_pieces_with_no_kernel_and_no_scratch)
{
    enum { COUNT = RELAY_PIECE_BYTES / 4 + 1001 };
    int32_t *values = counting_integers(COUNT);
    const ndcl_array host = ndcl_host(values, NDCL_I32, NDCL_SHAPE(COUNT));
    ndcl_array source = {0}, copy = {0};
    expect_ok(ndcl_upload(from, ndcl_new(&source), host));

    const bool shares = device_behind(sender)->physical.info.shares_host_memory;
    const uint64_t launches = counters_of(sender).launches + counters_of(receiver).launches;
    const uint64_t allocations = memory_of(sender).allocations + memory_of(receiver).allocations;
    device_behind(sender)->physical.info.shares_host_memory = false;
    expect_ok(ndcl_copy_between(to, ndcl_new(&copy), from, ndcl_slice(source, 0, 7, COUNT, 1)));
    device_behind(sender)->physical.info.shares_host_memory = shares;
    assert_int_equal(counters_of(sender).launches + counters_of(receiver).launches, launches);
    assert_int_equal(memory_of(sender).allocations + memory_of(receiver).allocations,
                     allocations + 1);

    expect_ok(ndcl_download(to, ndcl_slice(host, 0, 0, COUNT - 7, 1), copy));
    for (int32_t i = 0; i < COUNT - 7; i++) {
        if (values[i] != i + 7) fail_case("element %d is %d", i, values[i]);
    }
    free(values);
}

TEST(on_one_device_the_copy_falls_between_the_work_of_both_streams)
{
    for (int held = 0; held < 2; held++) {
        ndcl_stream *second;
        expect_ok(ndcl_create_stream(sender, &second));
        const ndcl_array changing = array_filled(from, NDCL_F32, NDCL_SHAPE(3), 0);
        const ndcl_array ones = array_filled(from, NDCL_F32, NDCL_SHAPE(3), 1);
        const ndcl_array twos = array_filled(from, NDCL_F32, NDCL_SHAPE(3), 2);
        const ndcl_array snapshot = array_filled(second, NDCL_F32, NDCL_SHAPE(3), 0);
        expect_ok(ndcl_wait(second));
        expect_ok(ndcl_copy(from, changing, snapshot));
        expect_ok(ndcl_wait(from));

        cl_event gate = hold_up(held ? second : from);
        expect_ok(ndcl_copy(from, changing, ones));
        expect_ok(ndcl_copy_between(second, snapshot, from, changing));
        expect_ok(ndcl_copy(from, changing, twos));
        os_sleep_ms(20);
        let_go(gate);
        expect_values(second, snapshot, VALUES(1));
        expect_values(from, changing, VALUES(2));
    }
}

TEST(an_array_must_belong_to_its_own_stream)
{
    const ndcl_array here = array_filled(from, NDCL_F32, NDCL_SHAPE(3), 1);
    const ndcl_array there = array_filled(to, NDCL_F32, NDCL_SHAPE(4), 2);
    expect_error(ndcl_copy_between(to, there, to, here), NDCL_ERROR_HANDLE, "source belongs");
    expect_error(ndcl_copy_between(to, here, from, here), NDCL_ERROR_HANDLE, "destination belongs");
    expect_error(ndcl_copy_between(to, there, from, here), NDCL_ERROR_SHAPE, "(4,)");
    expect_error(ndcl_copy_between(to, there, NULL, here), NDCL_ERROR_ARGUMENT, "source_stream");
    expect_values(to, there, VALUES(2));
}

TEST(uploads_and_copies_between_devices_broadcast)
{
    const ndcl_array row = ndcl_host((float[]){1, 2, 3}, NDCL_F32, NDCL_SHAPE(1, 1, 3));
    ndcl_array a = array_filled(from, NDCL_F32, NDCL_SHAPE(2, 3), 0);
    ndcl_array b = array_filled(to, NDCL_F32, NDCL_SHAPE(3, 2), 0);
    expect_ok(ndcl_upload(from, a, row));
    expect_values(from, a, VALUES(1, 2, 3, 1, 2, 3));
    const ndcl_array column = ndcl_slice(ndcl_transpose(a), 1, 0, 1, 1);
    expect_ok(ndcl_copy_between(to, ndcl_slice(b, 1, 0, 0, 1), from, column));
    expect_ok(ndcl_copy_between(to, b, from, column));
    expect_values(to, b, VALUES(1, 1, 2, 2, 3, 3));
    expect_ok(ndcl_release(&b));
    expect_ok(ndcl_release(&a));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_view_arrives_by_either_route),
        cmocka_unit_test(a_given_destination_is_written_and_nothing_beside_it),
        cmocka_unit_test(elements_are_converted_on_arrival),
        cmocka_unit_test(a_large_array_crosses_in_pieces_with_no_kernel_and_no_scratch),
        cmocka_unit_test(on_one_device_the_copy_falls_between_the_work_of_both_streams),
        cmocka_unit_test(an_array_must_belong_to_its_own_stream),
        cmocka_unit_test(uploads_and_copies_between_devices_broadcast),
    };
    return cmocka_run_group_tests(tests, open_both, close_both);
}
