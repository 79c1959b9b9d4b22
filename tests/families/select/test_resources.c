// What a selection costs beside time: scratch memory, and programs.
#include "support/arrays/literals.h"
#include "support/devices/opening.h"
#include "support/harness.h"

#include <ndcl_sort.h>

typedef enum { MEDIAN, QUARTILES, TOP } operation;

static void run(ndcl_stream *s, operation which, ndcl_array a, ndcl_array *results)
{
    const ndcl_array q = ndcl_host((float[]){0.25F, 0.75F}, NDCL_F32, NDCL_SHAPE(2));
    const ndcl_array first = ndcl_new(&results[0]), second = ndcl_new(&results[1]);
    if (which == MEDIAN) expect_ok(ndcl_median(s, first, a, NDCL_AXES(1), NULL));
    if (which == QUARTILES) expect_ok(ndcl_quantile(s, first, a, q, NDCL_AXES(1), NULL));
    if (which == TOP) expect_ok(ndcl_top_k(s, first, second, a, 2, 1, NULL));
}

static void release_results(ndcl_array *results)
{
    expect_ok(ndcl_release(&results[0]));
    expect_ok(ndcl_release(&results[1]));
}

// Scratch as a share of the source's size.
static double measure_scratch(operation which, int64_t lines, int64_t length, bool as_columns)
{
    ndcl_device *device = open_with((ndcl_open_options){0});
    ndcl_stream *s = ndcl_default_stream(device);
    ndcl_array a = array_filled(s, NDCL_F32, NDCL_SHAPE(lines * length), 1), results[2] = {{0}};
    const ndcl_array rows = ndcl_reshape(a, NDCL_SHAPE(lines, length));
    const ndcl_array columns = ndcl_transpose(ndcl_reshape(a, NDCL_SHAPE(length, lines)));
    run(s, which, as_columns ? columns : rows, results);
    const ndcl_memory_stats memory = memory_of(device);
    release_results(results);
    ndcl_close(device);
    return (double)(memory.peak_in_use - memory.in_use) / (double)(4 * lines * length);
}

TEST(scratch_stays_within_what_the_manual_says)
{
    need_elements(1 << 20);
    assert_true(measure_scratch(MEDIAN, 1 << 13, 128, true) == 0);
    assert_true(measure_scratch(MEDIAN, 1, 1 << 20, false) < 0.135);
    assert_true(measure_scratch(MEDIAN, 2, 1 << 19, true) < 1.14);
    assert_true(measure_scratch(TOP, 1, 1 << 20, false) < 1.0 / 3);
    assert_true(measure_scratch(TOP, 16, 1 << 16, true) < 1.0 / 3);
}

TEST(a_tiny_call_loads_all_that_other_shapes_need)
{
    need_elements(1 << 18);
    for (operation which = MEDIAN; which <= TOP; which++) {
        ndcl_device *device = open_with((ndcl_open_options){0});
        ndcl_stream *s = ndcl_default_stream(device);
        ndcl_array a, results[2] = {{0}};
        a = array_counting(s, NDCL_F32, NDCL_SHAPE(2, 1 << 17), 0);
        run(s, which, ndcl_slice(a, 1, 0, 2, 1), results);
        const ndcl_counters before = counters_of(device);

        for (int64_t length = 32; length <= 1 << 17; length *= 8) {
            release_results(results);
            run(s, which, ndcl_transpose(ndcl_reshape(a, NDCL_SHAPE(length, -1))), results);
        }
        const ndcl_counters after = counters_of(device);
        assert_int_equal(after.loaded + after.compiled, before.loaded + before.compiled);
        ndcl_close(device);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scratch_stays_within_what_the_manual_says),
        cmocka_unit_test(a_tiny_call_loads_all_that_other_shapes_need),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
