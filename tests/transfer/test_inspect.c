// Reading one element, and printing. tests/cli/test_printing.py compares the text with NumPy's.
#include "base/os.h"
#include "support/arrays/guarded.h"
#include "support/arrays/literals.h"
#include "support/devices/variants.h"
#include "support/dice.h"
#include "support/harness.h"

#include <math.h>
#include <ndcl_math.h>
#include <stdlib.h>
#include <string.h>

TEST(an_item_is_read_through_any_view_into_any_type_that_holds_it)
{
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    ndcl_array a = array_counting(s, NDCL_I32, NDCL_SHAPE(20, 30), -2);
    double real = 0;
    expect_ok(ndcl_item(s, &real, NDCL_F64, ndcl_transpose(a), (int64_t[]){-1, 2}));
    assert_true(real == 87);

    uint16_t half = 0;
    expect_ok(ndcl_item(s, &half, NDCL_F16, a, (int64_t[]){0, 0}));
    assert_int_equal(half, 0xC000);

    int64_t whole = 0;
    const ndcl_array corner = ndcl_slice(ndcl_select(a, 0, -1), 0, -1, NDCL_OMIT, 1);
    expect_ok(ndcl_item(s, &whole, NDCL_I64, corner, NULL));
    assert_int_equal(whole, 597);
    expect_ok(ndcl_release(&a));
}

TEST(an_item_that_is_not_there_or_would_be_changed_is_refused)
{
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    ndcl_array a = array_of(s, NDCL_F32, NDCL_SHAPE(1, 3), VALUES(2.5, 300, NAN));
    uint8_t value = 7;
    expect_error(ndcl_item(s, &value, NDCL_U8, a, NULL), NDCL_ERROR_SHAPE, "has shape (1, 3)");
    expect_error(ndcl_item(s, &value, NDCL_U8, a, (int64_t[]){0, 3}), NDCL_ERROR_SHAPE, "axis 1");
    for (int64_t i = 0; i < 3; i++)
        expect_error(ndcl_item(s, &value, NDCL_U8, a, (int64_t[]){0, i}), NDCL_ERROR_TYPE,
                     "does not fit u8");
    expect_error(ndcl_item(s, NULL, NDCL_U8, a, NULL), NDCL_ERROR_ARGUMENT, "value is null");
    assert_int_equal(value, 7);
    expect_ok(ndcl_release(&a));
}

static char *text_of(ndcl_stream *stream, ndcl_array array)
{
    size_t length;
    expect_ok(ndcl_format(stream, NULL, 0, &length, array));
    char *text = allocate_items((int64_t)length, 1);
    expect_ok(ndcl_format(stream, text, length + 1, NULL, array));
    assert_int_equal(strlen(text), length);
    return text;
}

static void expect_text_of_whole_download(ndcl_stream *stream, ndcl_array view)
{
    void *elements = allocate_items(ndcl_count(view), ndcl_type_size((ndcl_type)view.type));
    const ndcl_array host = ndcl_host(elements, (ndcl_type)view.type, ndcl_shape_of(view));
    expect_ok(ndcl_download(stream, host, view));
    char *found = text_of(stream, view), *right = text_of(stream, host);
    assert_string_equal(found, right);
    free(found);
    free(right);
    free(elements);
}

TEST(a_device_array_prints_as_its_download_does)
{
    for (int seed = 0; seed < case_count(40); seed++) {
        begin_case(seed);
        ndcl_stream *s = variant_stream(NATIVE_KERNELS);
        specimen sample = roll_specimen(s, NDCL_I32, roll_shape(), WRITABLE);
        expect_text_of_whole_download(s, sample.view.array);
        free_specimen(&sample);
    }
}

// The ends of each long axis are fetched through a further axis. Here the first takes the last one
// that is free, and the others must do without.
TEST(long_axes_are_shortened_at_the_highest_rank_too)
{
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    const ndcl_shape shape = NDCL_SHAPE(11, 1, 1, 1, 1, 1, 1, 12, 1, 1, 1, 1, 1, 1, 13);
    ndcl_array a = array_counting(s, NDCL_I32, shape, 0);
    expect_text_of_whole_download(s, a);
    expect_ok(ndcl_release(&a));
}

TEST(an_array_too_large_to_download_prints_its_edges)
{
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    ndcl_array row = array_counting(s, NDCL_I32, NDCL_SHAPE(100), 0);
    char *text = text_of(s, ndcl_broadcast(row, NDCL_SHAPE(INT64_C(1) << 40, 100)));
#define ROW "[ 0  1  2 ... 97 98 99]"
    assert_string_equal(text, "[" ROW "\n " ROW "\n " ROW "\n ...\n " ROW "\n " ROW "\n " ROW "]");
    free(text);
    expect_ok(ndcl_release(&row));
}

TEST(text_is_cut_to_the_room_given_and_a_failed_write_is_reported)
{
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    const ndcl_array host = ndcl_host((float[]){1.5F, 2}, NDCL_F32, NDCL_SHAPE(2));
    char text[16] = "";
    size_t length;
    expect_ok(ndcl_format(s, text, 5, &length, host));
    assert_string_equal(text, "[1.5");
    assert_int_equal(length, 9);

    blob printed;
    FILE *file = os_open_text(&printed);
    expect_ok(ndcl_print(s, file, host));
    assert_true(os_close_text(file, &printed));
    assert_string_equal(printed.data, "[1.5 2. ]\n");
    free(printed.data);

    file = fopen(__FILE__, "r");
    assert_non_null(file);
    expect_error(ndcl_print(s, file, host), NDCL_ERROR_FILE, "cannot write");
    fclose(file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_item_is_read_through_any_view_into_any_type_that_holds_it),
        cmocka_unit_test(an_item_that_is_not_there_or_would_be_changed_is_refused),
        cmocka_unit_test(a_device_array_prints_as_its_download_does),
        cmocka_unit_test(long_axes_are_shortened_at_the_highest_rank_too),
        cmocka_unit_test(an_array_too_large_to_download_prints_its_edges),
        cmocka_unit_test(text_is_cut_to_the_room_given_and_a_failed_write_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
