// Offsets and counts past 2^31. These need a device that allows an array of a little over 2 GiB.
#include "support/harness.h"
#include "support/literals.h"
#include "support/variants.h"

#include <inttypes.h>
#include <stdlib.h>

enum { ROWS = 32771, COLUMNS = 65599 };

static void write_byte(ndcl_stream *stream, ndcl_array matrix, int64_t row, int64_t column,
                       uint8_t value)
{
    const ndcl_array element = ndcl_select(ndcl_select(matrix, 0, row), 0, column);
    expect_ok(ndcl_upload(stream, element, ndcl_host(&value, NDCL_U8, NDCL_RANK_0)));
}

// Only the corners are ever touched, so this is quick.
TEST(a_small_view_reaches_past_2_to_the_31)
{
    for (kernel_variant variant = GPU_KERNELS; variant <= CPU_KERNELS; variant++) {
        clear_story();
        ndcl_stream *stream = variant_stream(variant);
        ndcl_array a = {0}, peaks = {0};
        expect_ok(ndcl_allocate(stream, &a, NDCL_U8, NDCL_SHAPE(ROWS, COLUMNS)));
        for (int i = 0; i < 4; i++)
            write_byte(stream, a, -(i / 2), -(i % 2), (uint8_t)(i + 1));
        const ndcl_array corners =
            ndcl_slice(ndcl_slice(a, 0, 0, ROWS, ROWS - 1), 1, 0, COLUMNS, COLUMNS - 1);
        expect_values(stream, corners, VALUES(1, 2, 3, 4));

        expect_ok(ndcl_reverse(stream, corners, NDCL_AXES(0)));
        expect_ok(ndcl_copy(stream, corners, ndcl_transpose(corners)));
        expect_values(stream, corners, VALUES(3, 1, 4, 2));
        expect_values(stream, ndcl_select(ndcl_select(a, 0, -1), 0, -1), VALUES(2));
        expect_ok(ndcl_reduce(stream, ndcl_new(&peaks), NDCL_MAX, corners, NDCL_AXES(0), NULL));
        expect_values(stream, peaks, VALUES(4, 2));
        expect_ok(ndcl_release(&peaks));
        expect_ok(ndcl_release(&a));
    }
}

// A broadcast view has that many elements in no memory at all.
TEST(an_index_may_be_past_2_to_the_31)
{
    for (kernel_variant variant = GPU_KERNELS; variant <= CPU_KERNELS; variant++) {
        if (!is_tested(variant, ON_CPU)) continue;
        clear_story();
        ndcl_stream *stream = variant_stream(variant);
        ndcl_array column = array_filled(stream, NDCL_U8, NDCL_SHAPE(ROWS, 1), 0), index = {0};
        write_byte(stream, column, -1, 0, 1);
        const ndcl_array a = ndcl_broadcast(column, NDCL_SHAPE(ROWS, COLUMNS));
        expect_ok(ndcl_reduce(stream, ndcl_new(&index), NDCL_ARGMAX, a, NDCL_ALL_AXES, NULL));
        expect_values(stream, index, VALUES((ROWS - 1.0) * COLUMNS));
        const ndcl_find_options last = {sizeof last, .last = 1};
        expect_ok(ndcl_find(stream, index, a, NDCL_GT, ndcl_integer(0), NDCL_ALL_AXES, &last));
        expect_values(stream, index, VALUES((double)ROWS * COLUMNS - 1));
        expect_ok(ndcl_release(&index));
        expect_ok(ndcl_release(&column));
    }
}

static uint8_t pattern(int64_t row, int64_t column)
{
    return (uint8_t)((uint64_t)(row * COLUMNS + column) * 0x9E3779B97F4A7C15U >> 57);
}

static void check_whole_array(ndcl_stream *stream, uint8_t *data)
{
    for (int64_t row = 0; row < ROWS; row++)
        for (int64_t column = 0; column < COLUMNS; column++)
            data[row * COLUMNS + column] = pattern(row, column);
    ndcl_array a = {0}, turned = {0}, peak = {0};
    expect_ok(
        ndcl_upload(stream, ndcl_new(&a), ndcl_host(data, NDCL_U8, NDCL_SHAPE(ROWS, COLUMNS))));
    expect_ok(ndcl_copy(stream, ndcl_new(&turned), ndcl_transpose(a)));
    expect_ok(ndcl_reverse(stream, turned, NDCL_AXES(0)));
    expect_ok(ndcl_download(stream, ndcl_host(data, NDCL_U8, NDCL_SHAPE(COLUMNS, ROWS)), turned));
    for (int64_t row = 0; row < COLUMNS; row++)
        for (int64_t column = 0; column < ROWS; column++)
            if (data[row * ROWS + column] != pattern(column, COLUMNS - 1 - row))
                fail_case("element (%" PRId64 ", %" PRId64 ") is wrong", row, column);

    write_byte(stream, a, -1, -1, 200); // The pattern stays below 128.
    expect_ok(ndcl_reduce(stream, ndcl_new(&peak), NDCL_MAX, a, NDCL_ALL_AXES, NULL));
    expect_values(stream, peak, VALUES(200));
    expect_ok(ndcl_release(&peak));
    expect_ok(ndcl_release(&turned));
    expect_ok(ndcl_release(&a));
}

TEST(more_than_2_to_the_31_elements_are_transposed_reversed_and_reduced)
{
    uint8_t *data = allocate_items((int64_t)ROWS * COLUMNS, 1);
    clear_story();
    check_whole_array(variant_stream(GPU_KERNELS), data);
    clear_story();
    check_whole_array(variant_stream(CPU_KERNELS), data);
    free(data);
}

int main(void)
{
    const struct CMUnitTest quick[] = {cmocka_unit_test(a_small_view_reaches_past_2_to_the_31),
                                       cmocka_unit_test(an_index_may_be_past_2_to_the_31)};
    const struct CMUnitTest slow[] = {
        cmocka_unit_test(more_than_2_to_the_31_elements_are_transposed_reversed_and_reduced)};
    const int failures = cmocka_run_group_tests(quick, NULL, close_variants);
    return failures + (testing_in_full() ? cmocka_run_group_tests(slow, NULL, close_variants) : 0);
}
