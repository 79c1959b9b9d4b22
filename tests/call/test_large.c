// Offsets and counts past 2^31 and 2^32. These need a device that allows an array of a little over
// 2 GiB. In full they take 9 GB of its memory and 4.4 GB of the host's, if it allows such arrays.
#include "support/arrays/literals.h"
#include "support/devices/variants.h"
#include "support/dice.h"
#include "support/harness.h"

#include <inttypes.h>
#include <ndcl_kernel.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 32771, COLUMNS = 65599 };

// Only the corners are ever touched, so this is quick.
TEST(a_small_view_reaches_past_2_to_the_31)
{
    for (kernel_variant variant = GPU_KERNELS; variant <= CPU_KERNELS; variant++) {
        clear_story();
        ndcl_stream *stream = variant_stream(variant);
        ndcl_array a = {0}, peaks = {0};
        expect_ok(ndcl_allocate(stream, &a, NDCL_U8, NDCL_SHAPE(ROWS, COLUMNS)));
        for (int i = 0; i < 4; i++)
            set_element(stream, a, -(i / 2), -(i % 2), i + 1);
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
        set_element(stream, column, -1, 0, 1);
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

enum { LEVELS = 64, PEAK = 200 };

// Element (i, j) of a square is down[i] + across[j]. Reversing and transposing keep that form, and
// it has only a few different rows, so the host checks it at the speed of memcmp.
typedef struct {
    int64_t side;
    uint8_t *down, *across; // Below LEVELS.
    uint8_t *data;          // Room for the whole square.
} square;

static ndcl_array host_of(const square *model)
{
    return ndcl_host(model->data, NDCL_U8, NDCL_SHAPE(model->side, model->side));
}

// The row for each value of `down`.
static uint8_t *list_rows(const square *model, int added)
{
    uint8_t *rows = allocate_items(LEVELS * model->side, 1);
    for (int64_t i = 0; i < LEVELS * model->side; i++)
        rows[i] = (uint8_t)(i / model->side + model->across[i % model->side] + added);
    return rows;
}

static square roll_square(int64_t side)
{
    const square model = {side, allocate_items(side, 1), allocate_items(side, 1),
                          allocate_items(side * side, 1)};
    for (int64_t i = 0; i < side; i++) {
        model.down[i] = (uint8_t)roll(0, LEVELS - 1);
        model.across[i] = (uint8_t)roll(0, LEVELS - 1);
    }
    uint8_t *rows = list_rows(&model, 0);
    for (int64_t i = 0; i < side; i++)
        memcpy(model.data + i * side, rows + model.down[i] * side, (size_t)side);
    free(rows);
    return model;
}

static square transposed(square model)
{
    return (square){model.side, model.across, model.down, model.data};
}

static void reverse_bytes(uint8_t *bytes, int64_t count)
{
    for (int64_t i = 0, j = count - 1; i < j; i++, j--) {
        const uint8_t kept = bytes[i];
        bytes[i] = bytes[j];
        bytes[j] = kept;
    }
}

static void expect_square(ndcl_stream *stream, ndcl_array array, square model, int added,
                          const char *step)
{
    const int64_t side = model.side;
    expect_ok(ndcl_download(stream, host_of(&model), array));
    uint8_t *rows = list_rows(&model, added);
    for (int64_t i = 0; i < side; i++) {
        if (memcmp(model.data + i * side, rows + model.down[i] * side, (size_t)side) != 0)
            fail_case("row %" PRId64 " is wrong after %s", i, step);
    }
    free(rows);
}

static void check_moves(ndcl_stream *stream, ndcl_array a, ndcl_array b, square model)
{
    expect_ok(ndcl_copy(stream, b, a));
    expect_square(stream, b, model, 0, "a copy");
    expect_ok(ndcl_copy(stream, b, ndcl_transpose(a)));
    expect_square(stream, b, transposed(model), 0, "a transpose");
    expect_ok(ndcl_copy(stream, b, ndcl_transpose(b)));
    expect_square(stream, b, model, 0, "a transpose in place");

    expect_ok(ndcl_reverse(stream, a, NDCL_AXES(1)));
    reverse_bytes(model.across, model.side);
    expect_square(stream, a, model, 0, "reversing each row");
    expect_ok(ndcl_reverse(stream, a, NDCL_ALL_AXES));
    reverse_bytes(model.across, model.side);
    reverse_bytes(model.down, model.side);
    expect_square(stream, a, model, 0, "reversing all");
}

static void check_maps(ndcl_stream *stream, ndcl_array a, ndcl_array b, square model)
{
    const ndcl_kernel *add, *number;
    expect_ok(ndcl_define_map(&add, "out u8 y, in u8 x, u8 n", "y = x + n;", NULL));
    expect_ok(ndcl_call(stream, add, NDCL_ARGS(b, a, ndcl_integer(3))));
    expect_square(stream, b, model, 3, "a map");
    expect_ok(ndcl_call(stream, add, NDCL_ARGS(b, ndcl_transpose(a), ndcl_integer(5))));
    expect_square(stream, b, transposed(model), 5, "a transposed map");

    expect_ok(ndcl_define_map(&number, "inout u8 y, index k, index[0] i, index[1] j, i64 side",
                              "y += k == i * side + j;", NULL));
    expect_ok(ndcl_call(stream, number, NDCL_ARGS(b, ndcl_integer(model.side))));
    expect_square(stream, b, transposed(model), 6, "a map with indices");
}

// Returns the sum of all.
static double check_row_sums(ndcl_stream *stream, ndcl_array a, square model)
{
    double across = 0, total = 0, *expected = allocate_items(model.side, sizeof(double));
    for (int64_t j = 0; j < model.side; j++)
        across += model.across[j];
    for (int64_t i = 0; i < model.side; i++)
        total += expected[i] = (double)(model.side * model.down[i]) + across;

    ndcl_array sums = {0};
    expect_ok(ndcl_reduce(stream, ndcl_new(&sums), NDCL_SUM, a, NDCL_AXES(1), NULL));
    expect_values(stream, sums, (value_list){model.side, expected});
    expect_ok(ndcl_release(&sums));
    free(expected);
    return total;
}

static void expect_reduction(ndcl_stream *stream, ndcl_reduction reduction, ndcl_array a,
                             double expected)
{
    ndcl_array result = {0};
    expect_ok(ndcl_reduce(stream, ndcl_new(&result), reduction, a, NDCL_ALL_AXES, NULL));
    expect_values(stream, result, VALUES(expected));
    expect_ok(ndcl_release(&result));
}

static void check_reductions(ndcl_stream *stream, ndcl_array a, square model)
{
    check_row_sums(stream, ndcl_transpose(a), transposed(model));
    expect_reduction(stream, NDCL_SUM, a, check_row_sums(stream, a, model));

    const int64_t side = model.side, row = side - 2, column = side - 7;
    set_element(stream, a, row, column, PEAK);
    expect_reduction(stream, NDCL_ARGMAX, a, (double)(row * side + column));
    expect_reduction(stream, NDCL_ARGMAX, ndcl_transpose(a), (double)(column * side + row));
}

static void check_square(int64_t side)
{
    begin_case((int)side);
    ndcl_stream *stream = variant_stream(NATIVE_KERNELS);
    ndcl_array a = {0}, b = {0};
    const ndcl_status allocated = ndcl_allocate(stream, &b, NDCL_U8, NDCL_SHAPE(side, side));
    if ((uint64_t)(side * side) > variant_info(NATIVE_KERNELS).max_allocation) {
        expect_error(allocated, NDCL_ERROR_DEVICE_MEMORY, "over the device's limit");
        print_message("Only the refusal was checked: %s\n", ndcl_last_error());
        return;
    }
    expect_ok(allocated);

    const square model = roll_square(side);
    expect_ok(ndcl_upload(stream, ndcl_new(&a), host_of(&model)));
    check_moves(stream, a, b, model);
    check_maps(stream, a, b, model);
    check_reductions(stream, a, model);
    expect_ok(ndcl_release(&a));
    expect_ok(ndcl_release(&b));
    free(model.down);
    free(model.across);
    free(model.data);
}

TEST(more_than_2_to_the_31_elements_are_moved_mapped_and_reduced)
{
    check_square(46399);
}

// Rows of whole vectors have kernels of their own.
TEST(more_than_2_to_the_32_elements_are_moved_mapped_and_reduced)
{
    check_square(66001);
    check_square(66048);
}

int main(void)
{
    const struct CMUnitTest quick[] = {cmocka_unit_test(a_small_view_reaches_past_2_to_the_31),
                                       cmocka_unit_test(an_index_may_be_past_2_to_the_31)};
    const struct CMUnitTest slow[] = {
        cmocka_unit_test(more_than_2_to_the_31_elements_are_moved_mapped_and_reduced),
        cmocka_unit_test(more_than_2_to_the_32_elements_are_moved_mapped_and_reduced)};
    const int failures = cmocka_run_group_tests(quick, NULL, close_variants);
    return failures + (testing_in_full() ? cmocka_run_group_tests(slow, NULL, close_variants) : 0);
}
