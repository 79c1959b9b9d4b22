// What docs/indexing.md promises of overlap, repeats, sizes and scratch memory.
#include "support/arrays/literals.h"
#include "support/devices/inside.h"
#include "support/devices/opening.h"
#include "support/devices/variants.h"
#include "support/dice.h"
#include "support/harness.h"

#include <math.h>
#include <ndcl_index.h>
#include <ndcl_math.h>
#include <stdlib.h>

#define BOTH_VARIANTS(variant)                                                                     \
    kernel_variant variant = GPU_KERNELS;                                                          \
    (variant) <= CPU_KERNELS;                                                                      \
    (variant)++

static ndcl_array roll_indices(ndcl_stream *s, int64_t count, int64_t below)
{
    int32_t *host = allocate_items(count, sizeof *host);
    for (int64_t i = 0; i < count; i++)
        host[i] = (int32_t)roll(0, below - 1);
    ndcl_array indices = {0};
    expect_ok(ndcl_upload(s, ndcl_new(&indices), ndcl_host(host, NDCL_I32, NDCL_SHAPE(count))));
    free(host);
    return indices;
}

static ndcl_status add_at(ndcl_stream *s, ndcl_array array, ndcl_array indices, ndcl_array values)
{
    return ndcl_reduce_at(s, array, NDCL_SUM, 1, &indices, values, NDCL_AXES(0), NULL);
}

TEST(any_operand_may_be_the_array_that_is_written)
{
    for (BOTH_VARIANTS(variant)) {
        ndcl_stream *s = variant_stream(variant);
        ndcl_array a = array_of(s, NDCL_I32, NDCL_SHAPE(4), VALUES(2, 0, 3, 1));
        ndcl_array b = array_counting(s, NDCL_F32, NDCL_SHAPE(4), 10);
        expect_ok(ndcl_take(s, b, b, a, 0, NULL));
        expect_values(s, b, VALUES(12, 10, 13, 11));
        expect_ok(ndcl_put(s, b, a, b, 0, NULL));
        expect_values(s, b, VALUES(10, 11, 12, 13));
        expect_ok(add_at(s, b, a, b));
        expect_values(s, b, VALUES(21, 24, 22, 25));

        const ndcl_array table = ndcl_host((int32_t[]){1, 1, 3, 0}, NDCL_I32, NDCL_SHAPE(4));
        expect_ok(ndcl_take(s, ndcl_flip(a, NDCL_AXES(0)), table, a, 0, NULL));
        expect_values(s, a, VALUES(1, 0, 1, 3));
        expect_ok(ndcl_put(s, a, a, ndcl_integer(100), 0, NULL));
        expect_values(s, a, VALUES(100, 100, 1, 100));
        expect_ok(ndcl_release(&b));
        expect_ok(ndcl_release(&a));
    }
}

TEST(values_and_results_are_converted)
{
    ndcl_stream *s = variant_stream(CPU_KERNELS);
    ndcl_array a = array_counting(s, NDCL_I32, NDCL_SHAPE(3), 0), b = {0};
    const ndcl_array backwards = ndcl_flip(a, NDCL_AXES(0));
    expect_ok(ndcl_take(s, ndcl_new_as(&b, NDCL_F32), a, backwards, 0, NULL));
    expect_values(s, b, VALUES(2, 1, 0));
    expect_ok(ndcl_put(s, b, a, a, 0, NULL));
    expect_values(s, b, VALUES(0, 1, 2));
    expect_ok(ndcl_release(&b));
    expect_ok(ndcl_release(&a));
}

TEST(sums_of_colliding_indices_repeat_and_keep_the_sign_of_zero)
{
    enum { COUNT = 100000, BINS = 4 };
    need_elements((int64_t)COUNT * BINS);
    float *host = allocate_items(COUNT, sizeof *host), sums[3][BINS];
    begin_case(0);
    for (int i = 0; i < COUNT; i++)
        host[i] = 1 / (float)roll(1, 1000);
    for (BOTH_VARIANTS(variant)) {
        ndcl_stream *s = variant_stream(variant);
        ndcl_array indices = roll_indices(s, COUNT, BINS - 1);
        for (int run = 0; run < 3; run++) {
            ndcl_array a = array_filled(s, NDCL_F32, NDCL_SHAPE(BINS), 0);
            expect_ok(ndcl_put(s, a, ndcl_host((int8_t[]){0, 1, 2, 3}, NDCL_I8, NDCL_SHAPE(BINS)),
                               ndcl_real(-0.0), 0, NULL));
            const ndcl_array values = ndcl_host(host, NDCL_F32, NDCL_SHAPE(COUNT));
            expect_ok(add_at(s, a, indices, run < 2 ? values : ndcl_real(-0.0)));
            expect_ok(ndcl_download(s, ndcl_host(sums[run], NDCL_F32, NDCL_SHAPE(BINS)), a));
            expect_ok(ndcl_release(&a));
        }
        assert_true(sums[0][0] > 100 && signbit(sums[0][BINS - 1]));
        assert_memory_equal(sums[0], sums[1], sizeof *sums);
        for (int bin = 0; bin < BINS; bin++)
            assert_true(sums[2][bin] == 0 && signbit(sums[2][bin]));
        expect_ok(ndcl_release(&indices));
    }
    free(host);
}

// These are cut into strips, with a few columns left over.
TEST(long_columns_are_taken_along)
{
    enum { ROWS = 1 << 15, COLUMNS_EACH = 67, COUNT = ROWS * COLUMNS_EACH };
    need_elements(COUNT);
    const ndcl_shape shape = NDCL_SHAPE(ROWS, COLUMNS_EACH);
    int32_t *found = allocate_items(COUNT, sizeof *found),
            *rows = allocate_items(COUNT, sizeof *rows);
    begin_case(0);
    for (int i = 0; i < COUNT; i++)
        rows[i] = (int32_t)roll(0, ROWS - 1);
    for (BOTH_VARIANTS(variant)) {
        ndcl_stream *s = variant_stream(variant);
        ndcl_array a = array_counting(s, NDCL_I32, shape, 0), b = {0};
        expect_ok(
            ndcl_take_along_axis(s, ndcl_new(&b), a, ndcl_host(rows, NDCL_I32, shape), 0, NULL));
        expect_ok(ndcl_download(s, ndcl_host(found, NDCL_I32, shape), b));
        for (int i = 0; i < COUNT; i++)
            if (found[i] != rows[i] * COLUMNS_EACH + i % COLUMNS_EACH)
                fail_case("element %d is wrong", i);
        expect_ok(ndcl_release(&b));
        expect_ok(ndcl_release(&a));
    }
    free(rows);
    free(found);
}

// The array's pages are touched only where it is indexed.
TEST(indices_reach_past_four_billion_elements)
{
    const int64_t length = (INT64_C(1) << 32) + 8;
    for (BOTH_VARIANTS(variant)) {
        if (!testing_in_full() || variant_info(variant).max_allocation < (uint64_t)length) skip();
        ndcl_stream *s = variant_stream(variant);
        ndcl_array a = {0}, taken = {0};
        expect_ok(ndcl_allocate(s, &a, NDCL_U8, NDCL_SHAPE(length)));
        const int64_t far[] = {5, -3, length / 2, length - 3};
        const ndcl_array indices = ndcl_host(far, NDCL_I64, NDCL_SHAPE(4));
        const ndcl_array values = ndcl_host((uint8_t[]){1, 2, 3, 4}, NDCL_U8, NDCL_SHAPE(4));
        expect_ok(ndcl_put(s, a, indices, values, 0, NULL));
        expect_ok(add_at(s, a, indices, values));
        expect_ok(ndcl_take(s, ndcl_new(&taken), a, indices, 0, NULL));
        expect_values(s, taken, VALUES(2, 10, 6, 10));
        expect_values(s, ndcl_select(a, 0, -3), VALUES(10));
        expect_ok(ndcl_release(&taken));
        expect_ok(ndcl_release(&a));
    }
}

// A GPU puts 2^28 positions at a time. Only the first row and the last have indices of their own.
TEST(a_later_batch_of_a_put_overwrites_an_earlier_one)
{
    enum { ROWS = (1 << 12) + 2, LENGTH = 1 << 16 };
    if (!testing_in_full() || variant_info(GPU_KERNELS).kind != NDCL_DEVICE_GPU) skip();
    ndcl_stream *s = variant_stream(GPU_KERNELS);
    const int8_t picks[ROWS] = {1, [ROWS - 1] = 2};
    const ndcl_array column = ndcl_host(picks, NDCL_I8, NDCL_SHAPE(ROWS, 1));
    ndcl_array values = array_counting(s, NDCL_F32, NDCL_SHAPE(ROWS, 1), 10);
    for (int64_t length = 4; length <= 1 << 20; length <<= 18) {
        ndcl_array a = array_filled(s, NDCL_F32, NDCL_SHAPE(length), 0);
        expect_ok(
            ndcl_put(s, a, ndcl_broadcast(column, NDCL_SHAPE(ROWS, LENGTH)), values, 0, NULL));
        expect_values(s, ndcl_slice(a, 0, 0, 4, 1), VALUES(ROWS + 8, 10, ROWS + 9, 0));
        expect_ok(ndcl_release(&a));
    }
    expect_ok(ndcl_release(&values));
}

typedef enum { TAKE, PUT, ADD } operation;

// Bytes for each index, with rows of 16 f32.
static double measure_scratch(kernel_variant variant, operation which, int64_t rows)
{
    enum { COUNT = 1 << 14 };
    ndcl_device *device = open_with((ndcl_open_options){
        .kernel_shape = variant == GPU_KERNELS ? NDCL_KERNELS_GPU : NDCL_KERNELS_CPU});
    ndcl_stream *s = ndcl_default_stream(device);
    const ndcl_array a = array_filled(s, NDCL_F32, NDCL_SHAPE(rows, 16), 0);
    const ndcl_array b = array_filled(s, NDCL_F32, NDCL_SHAPE(COUNT, 16), 0);
    const ndcl_array indices = roll_indices(s, COUNT, rows);
    buffer_pool *pool = &device_behind(device)->pool;
    const int64_t before = pool->peak_bytes = pool->used_bytes;

    if (which == TAKE) expect_ok(ndcl_take(s, b, a, indices, 0, NULL));
    if (which == PUT) expect_ok(ndcl_put(s, a, indices, b, 0, NULL));
    if (which == ADD) expect_ok(add_at(s, a, indices, b));
    const double each = (double)(pool->peak_bytes - before) / COUNT;
    ndcl_close(device);
    return each;
}

TEST(scratch_memory_is_as_stated)
{
    enum { ROW_BYTES = 64, ROUNDING = 2 };
    need_elements(1 << 21);
    begin_case(0);
    for (int64_t rows = 16; rows <= 1 << 17; rows <<= 13) {
        for (BOTH_VARIANTS(variant))
            assert_true(measure_scratch(variant, TAKE, rows) == 0);
        assert_true(measure_scratch(CPU_KERNELS, PUT, rows) <= 4 + ROUNDING);
        assert_true(measure_scratch(GPU_KERNELS, PUT, rows) <= 4 + 16 + ROUNDING);
        assert_true(measure_scratch(CPU_KERNELS, ADD, rows) <= 4 + ROW_BYTES / 8.0 + ROUNDING);
        assert_true(measure_scratch(GPU_KERNELS, ADD, rows) <=
                    4 + 20 + ROW_BYTES / 15.0 + ROUNDING);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_operand_may_be_the_array_that_is_written),
        cmocka_unit_test(values_and_results_are_converted),
        cmocka_unit_test(sums_of_colliding_indices_repeat_and_keep_the_sign_of_zero),
        cmocka_unit_test(long_columns_are_taken_along),
        cmocka_unit_test(indices_reach_past_four_billion_elements),
        cmocka_unit_test(a_later_batch_of_a_put_overwrites_an_earlier_one),
        cmocka_unit_test(scratch_memory_is_as_stated),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
