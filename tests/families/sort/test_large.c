// A line of over 2^31 elements. Only NDCL_TEST_FULL=1 sorts it, which takes 4.3 GB of the device's
// memory, and with its indices 43 GB.
#include "support/arrays/literals.h"
#include "support/devices/variants.h"
#include "support/harness.h"

#include <ndcl_sort.h>

// Element i is 255 - i % 256, so each value comes PERIODS times.
enum { VALUES_OF_U8 = 256, PERIODS = (1 << 23) + 4099 };
#define COUNT ((int64_t)VALUES_OF_U8 * PERIODS)

static ndcl_array make_keys(ndcl_stream *s)
{
    ndcl_array period = array_counting(s, NDCL_U8, NDCL_SHAPE(VALUES_OF_U8), 0), keys = {0};
    const ndcl_array falling = ndcl_flip(period, NDCL_AXES(0));
    expect_ok(
        ndcl_copy(s, ndcl_new(&keys), ndcl_broadcast(falling, NDCL_SHAPE(PERIODS, VALUES_OF_U8))));
    expect_ok(ndcl_release(&period));
    return keys;
}

// The result has a row for each value, which must give `first + step * value`.
static void expect_rows(ndcl_stream *s, ndcl_array result, ndcl_reduction reduction, int64_t first,
                        int64_t step)
{
    int64_t found[VALUES_OF_U8] = {0};
    ndcl_array totals = {0};
    const ndcl_array rows = ndcl_reshape(result, NDCL_SHAPE(VALUES_OF_U8, PERIODS));
    expect_ok(ndcl_reduce(s, ndcl_new_as(&totals, NDCL_I64), reduction, rows, NDCL_AXES(1), NULL));
    expect_ok(ndcl_download(s, ndcl_host(found, NDCL_I64, NDCL_SHAPE(VALUES_OF_U8)), totals));
    for (int value = 0; value < VALUES_OF_U8; value++)
        assert_int_equal(found[value], first + step * value);
    expect_ok(ndcl_release(&totals));
}

static bool has_room(int64_t largest, int64_t in_all)
{
    const ndcl_device_info info = variant_info(NATIVE_KERNELS);
    return info.max_allocation >= (uint64_t)largest && info.memory >= (uint64_t)in_all;
}

TEST(a_line_past_2_to_the_31_is_sorted_in_place)
{
    if (!testing_in_full() || !has_room(COUNT, 3 * COUNT)) skip();
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    ndcl_array keys = make_keys(s);
    const ndcl_array line = ndcl_reshape(keys, NDCL_SHAPE(COUNT));
    expect_ok(ndcl_sort(s, line, line, 0, NULL));
    expect_rows(s, line, NDCL_MIN, 0, 1);
    expect_rows(s, line, NDCL_MAX, 0, 1);
    expect_ok(ndcl_release(&keys));
}

TEST(indices_may_be_past_2_to_the_31)
{
    if (!testing_in_full() || !has_room(8 * COUNT, 24 * COUNT)) skip();
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    ndcl_array keys = make_keys(s), order = {0};
    expect_ok(ndcl_argsort(s, ndcl_new(&order), ndcl_reshape(keys, NDCL_SHAPE(COUNT)), 0, NULL));
    const int64_t last = VALUES_OF_U8 - 1;
    expect_rows(s, order, NDCL_SUM, last * PERIODS + COUNT / 2 * (PERIODS - 1), -PERIODS);
    expect_rows(s, order, NDCL_ARGMAX, PERIODS - 1, 0);
    expect_values(s, ndcl_slice(order, 0, -2, NDCL_OMIT, 1), VALUES(COUNT - 512, COUNT - 256));
    expect_ok(ndcl_release(&order));
    expect_ok(ndcl_release(&keys));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_past_2_to_the_31_is_sorted_in_place),
        cmocka_unit_test(indices_may_be_past_2_to_the_31),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
