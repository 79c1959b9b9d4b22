// Scalars at the ends of their types, where a double cannot tell neighbours apart.
#include "base/types.h"
#include "support/devices/variants.h"
#include "support/harness.h"
#include "view/scalar.h"
#include "view/text/element_text.h"

#include <math.h>
#include <ndcl_math.h>

static ndcl_array natural(uint64_t value)
{
    return ndcl_scalar(NDCL_U64, &value);
}

static uint64_t converted(ndcl_array scalar, int type)
{
    expect_ok(convert_scalar("x", &scalar, type));
    return (uint64_t)scalar.payload.opaque[0];
}

static void expect_misfit(ndcl_array scalar, int type, const char *words)
{
    expect_error(convert_scalar("x", &scalar, type), NDCL_ERROR_TYPE, words);
}

TEST(an_integer_converts_exactly_or_not_at_all)
{
    assert_int_equal(converted(natural(INT64_MAX), NDCL_I64), INT64_MAX);
    assert_int_equal(converted(ndcl_integer(INT64_MAX - 1), NDCL_U64), INT64_MAX - 1);
    assert_int_equal(converted(ndcl_real(-0x1p63), NDCL_I64), INT64_MIN);
    assert_int_equal(converted(ndcl_integer(-128), NDCL_I8), 0x80);
    expect_misfit(ndcl_integer(-129), NDCL_I8, "is -129,");
    expect_misfit(natural(UINT64_C(1) << 63), NDCL_I64, "is 9223372036854775808,");
    expect_misfit(natural(UINT64_MAX), NDCL_I64, "is 18446744073709551615,");
    expect_misfit(ndcl_integer(INT64_MIN + 1), NDCL_U64, "is -9223372036854775807,");
    expect_misfit(ndcl_real(0x1p64), NDCL_U64, "is 1.84467440737096e+19,");
    expect_misfit(ndcl_real(0.5), NDCL_I64, "is 0.5,");
}

TEST(an_integer_is_rounded_to_a_float_once)
{
    const int64_t tie = (INT64_C(1) << 62) + (INT64_C(1) << 38);
    assert_int_equal(converted(ndcl_integer(tie), NDCL_F32), 0x5e800000);
    assert_int_equal(converted(ndcl_integer(tie + 1), NDCL_F32), 0x5e800001);
    assert_int_equal(converted(ndcl_integer(-tie - 1), NDCL_F32), 0xde800001);
}

TEST(every_f16_survives_a_double)
{
    assert_int_equal(converted(ndcl_real(0x1p-24), NDCL_F16), 1);
    assert_int_equal(converted(ndcl_real(-1), NDCL_F16), 0xbc00);
    assert_int_equal(converted(ndcl_real(65519), NDCL_F16), 0x7bff);
    expect_misfit(ndcl_real(65520), NDCL_F16, "does not fit f16");
    for (unsigned bits = 0; bits <= UINT16_MAX; bits++) {
        const ndcl_array half = ndcl_scalar(NDCL_F16, &(uint16_t){(uint16_t)bits});
        const double value = read_scalar(&half).real;
        assert_int_equal(!!isnan(value), (bits & 0x7fff) > 0x7c00);
        if (!isnan(value)) assert_int_equal(converted(ndcl_real(value), NDCL_F16), bits);
    }
}

TEST(an_integer_is_printed_from_its_own_digits)
{
    assert_string_equal(format_scalar(NDCL_U64, &(uint64_t){UINT64_MAX}).text,
                        "18446744073709551615");
    assert_string_equal(format_scalar(NDCL_I64, &(int64_t){INT64_MIN + 1}).text,
                        "-9223372036854775807");
    assert_string_equal(format_value(integer_value(1234567890123456749, true), 17).text,
                        "1.2345678901234567e+18");
    assert_string_equal(format_value(integer_value(999999999999999999, true), 17).text, "1e+18");
}

// Returns the last value.
static uint64_t expect_range(ndcl_type type, ndcl_array start, ndcl_array stop, ndcl_array step,
                             int64_t count)
{
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    ndcl_array a = {0};
    uint64_t last;
    expect_ok(ndcl_arange(s, ndcl_new_as(&a, type), start, stop, step));
    expect_shape(a, NDCL_SHAPE(count));
    expect_ok(ndcl_item(s, &last, type, a, &(int64_t){count - 1}));
    return last;
}

TEST(a_range_reaches_the_ends)
{
    const ndcl_array one = ndcl_integer(1), top = natural(UINT64_MAX),
                     least = ndcl_integer(INT64_MIN);
    assert_int_equal(expect_range(NDCL_U64, natural(UINT64_MAX - 3), top, one, 3), UINT64_MAX - 1);
    assert_int_equal(
        expect_range(NDCL_I64, ndcl_integer(INT64_MIN + 2), least, ndcl_integer(-1), 2),
        INT64_MIN + 1);
    assert_int_equal(expect_range(NDCL_U64, ndcl_integer(0), top, natural(UINT64_MAX - 1), 2),
                     UINT64_MAX - 1);
    assert_int_equal(expect_range(NDCL_I64, least, top, top, 2), INT64_MAX);

    ndcl_array a = {0};
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    expect_error(ndcl_arange(s, ndcl_new(&a), least, top, ndcl_integer(INT64_MAX)), NDCL_ERROR_TYPE,
                 "from -9223372036854775808 to 18446744073709551613,");
    expect_error(ndcl_arange(s, ndcl_new(&a), least, top, one), NDCL_ERROR_SHAPE,
                 "has 2.76701e+19 values");
}

static bool compares(ndcl_function function, ndcl_array x, ndcl_array y)
{
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    ndcl_array result = {0};
    bool truth;
    expect_ok(ndcl_apply(s, ndcl_new(&result), function, NDCL_ARGS(x, y), NULL));
    expect_ok(ndcl_item(s, &truth, NDCL_BOOL, result, NULL));
    return truth;
}

TEST(fills_items_and_comparisons_tell_neighbours_apart)
{
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    ndcl_array a = {0}, found = {0};
    uint64_t item;
    expect_ok(ndcl_arange(s, ndcl_new(&a), ndcl_integer(0), ndcl_integer(1), ndcl_integer(1)));
    expect_ok(ndcl_fill(s, a, natural(INT64_MAX)));
    expect_ok(ndcl_item(s, &item, NDCL_U64, a, NULL));
    assert_int_equal(item, INT64_MAX);

    assert_true(compares(NDCL_EQUAL, a, natural(INT64_MAX)));
    assert_true(compares(NDCL_GREATER, a, natural(INT64_MAX - 1)));
    assert_true(compares(NDCL_LESS, a, natural(UINT64_C(1) << 63)));
    expect_ok(ndcl_find(s, ndcl_new(&found), a, NDCL_EQ, natural(INT64_MAX), NDCL_AXES(0), NULL));
    expect_ok(ndcl_item(s, &item, NDCL_U64, found, NULL));
    assert_int_equal(item, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_integer_converts_exactly_or_not_at_all),
        cmocka_unit_test(an_integer_is_rounded_to_a_float_once),
        cmocka_unit_test(every_f16_survives_a_double),
        cmocka_unit_test(an_integer_is_printed_from_its_own_digits),
        cmocka_unit_test(a_range_reaches_the_ends),
        cmocka_unit_test(fills_items_and_comparisons_tell_neighbours_apart),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
