#include "support/arrays/guarded.h"
#include "support/arrays/literals.h"
#include "support/arrays/numbers.h"
#include "support/devices/variants.h"
#include "support/dice.h"
#include "support/harness.h"

#include <math.h>

// Each kind of type is read and written, and each width.
static const struct {
    ndcl_type from, to;
    int variants;
} everyday[] = {
    {NDCL_F32, NDCL_I16, ON_ALL | IN_SAMPLE},
    {NDCL_U8, NDCL_F32, ON_BOTH},
    {NDCL_F64, NDCL_F16, ON_GPU},
    {NDCL_F16, NDCL_U64, ON_CPU},
    {NDCL_F32, NDCL_F16, ON_CPU},
    {NDCL_I64, NDCL_U8, ON_GPU},
    {NDCL_I8, NDCL_U32, ON_CPU},
    {NDCL_C64, NDCL_BOOL, ON_GPU},
    {NDCL_BOOL, NDCL_C64, ON_CPU},
    {NDCL_C128, NDCL_I32, ON_CPU},
    {NDCL_U64, NDCL_C128, ON_GPU},
    {NDCL_I32, NDCL_U32, ON_BOTH},
};

static int variants_for(ndcl_type from, ndcl_type to)
{
    for (int i = 0; i < LENGTH_OF(everyday); i++)
        if (everyday[i].from == from && everyday[i].to == to) return everyday[i].variants;
    return 0;
}

// Of any size that some type can hold, and often at the edge of one. No f32 is subnormal, since a
// device may flush those.
static long double roll_real(void)
{
    static const long double special[] = {0, -0.0L, NAN, INFINITY, -INFINITY, 65504, 65519, 65520};
    const long double sign = one_in(2) ? 1 : -1;
    if (one_in(8)) return special[roll(0, LENGTH_OF(special) - 1)];
    if (one_in(4)) return sign * (ldexpl(1, (int)roll(7, 64)) + (long double)roll(-2, 2) / 2);
    return sign * ldexpl((long double)roll_bits(), (int)roll(-26, one_in(2) ? 17 : 66) - 64);
}

static number roll_number(ndcl_type type)
{
    if (!holds_integers(type)) return (number){roll_real(), one_in(2) ? 0 : roll_real(), false};
    const int64_t bits = (int64_t)roll_bits();
    const int64_t value = one_in(4) ? 0 : bits / (INT64_C(1) << roll(0, 62));
    return (number){(long double)value, .is_integer = true};
}

static void check_cast(kernel_variant variant, ndcl_type source_type, ndcl_type target_type)
{
    ndcl_stream *stream = variant_stream(variant);
    const ndcl_shape shape = roll_shape();
    specimen from = roll_specimen(stream, source_type, shape, MAY_REPEAT);
    specimen to = roll_specimen(stream, target_type, shape, WRITABLE);
    for (int64_t i = 0; i < from.view.count; i++)
        store_number(source_type, from.memory.expected, from.view.place[i],
                     roll_number(source_type));
    write_expected(&from.memory);

    const ndcl_status status = ndcl_copy(stream, to.view.array, from.view.array);
    if (!computes_in(variant, source_type) || !computes_in(variant, target_type)) {
        expect_error(status, NDCL_ERROR_UNSUPPORTED, "64");
    } else {
        expect_ok(status);
        model_copy(&to, &from);
    }
    expect_contents(&to.memory, SAME_VALUES);
    expect_contents(&from.memory, SAME_BITS);
    free_specimen(&to);
    free_specimen(&from);
}

SAMPLE_TEST(any_view_converts_to_any_view_of_another_type)
{
    const int cases = testing_in_full() ? 12 : 30;
    int seed = 0;
    for (EACH_VARIANT(variant)) {
        for (ndcl_type from = FIRST_TESTED_TYPE; from <= LAST_TESTED_TYPE; from++) {
            for (ndcl_type to = FIRST_TESTED_TYPE; to <= LAST_TESTED_TYPE; to++, seed += cases) {
                if (from == to || !is_tested(variant, variants_for(from, to))) continue;
                for (int i = 0; i < case_count(cases); i++) {
                    begin_case(seed + i);
                    check_cast(variant, from, to);
                }
            }
        }
    }
}

static void expect_cast(ndcl_type from, value_list given, ndcl_type to, value_list expected)
{
    if (!variants_for(from, to))
        fail_case("add the cast from %s to %s to `everyday`, or nothing would check it",
                  ndcl_type_name(from), ndcl_type_name(to));
    for (EACH_VARIANT(variant)) {
        if (!is_tested(variant, variants_for(from, to))) continue;
        clear_story();
        ndcl_stream *stream = variant_stream(variant);
        ndcl_array source = array_of(stream, from, NDCL_SHAPE(given.count), given), result = {0};
        const ndcl_status status = ndcl_copy(stream, ndcl_new_as(&result, to), source);
        if (!computes_in(variant, from)) {
            expect_error(status, NDCL_ERROR_UNSUPPORTED, "64");
        } else {
            expect_ok(status);
            assert_int_equal(result.type, to);
            expect_values(stream, result, expected);
        }
        expect_ok(ndcl_release(&result));
        expect_ok(ndcl_release(&source));
    }
}

TEST(a_float_truncates_and_saturates_and_nan_becomes_zero)
{
    expect_cast(NDCL_F32, VALUES(1.9, -1.9, 4e4, -4e4, INFINITY, NAN), NDCL_I16,
                VALUES(1, -1, 32767, -32768, 32767, 0));
}

TEST(an_integer_wraps)
{
    expect_cast(NDCL_I64, VALUES(300, -1, 256), NDCL_U8, VALUES(44, 255, 0));
    expect_cast(NDCL_I8, VALUES(-1, 127), NDCL_U32, VALUES(4294967295, 127));
}

// By way of f32, the third value would become a tie and then round down.
TEST(f64_rounds_once_to_the_nearest_even_f16)
{
    expect_cast(NDCL_F64, VALUES(2049, 2051, 2049 + 1e-9, 65520, 0x1p-24), NDCL_F16,
                VALUES(2048, 2052, 2050, INFINITY, 0x1p-24));
}

TEST(f32_rounds_to_the_nearest_even_f16_at_both_ends_of_its_range)
{
    expect_cast(NDCL_F32, VALUES(2049, -2051, 65519, 65520, 1e30, NAN), NDCL_F16,
                VALUES(2048, -2052, 65504, INFINITY, INFINITY, NAN));
    expect_cast(NDCL_F32, VALUES(0x1p-25, 0x1.1p-25, 0x3p-25, 0x1.ffcp-15), NDCL_F16,
                VALUES(0, 0x1p-24, 0x1p-23, 0x1p-14));
}

TEST(whatever_is_not_zero_is_true)
{
    expect_cast(NDCL_C64, VALUES(0, -0.0, 0.25, 256, NAN), NDCL_BOOL, VALUES(0, 0, 1, 1, 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_view_converts_to_any_view_of_another_type),
        cmocka_unit_test(a_float_truncates_and_saturates_and_nan_becomes_zero),
        cmocka_unit_test(an_integer_wraps),
        cmocka_unit_test(f64_rounds_once_to_the_nearest_even_f16),
        cmocka_unit_test(f32_rounds_to_the_nearest_even_f16_at_both_ends_of_its_range),
        cmocka_unit_test(whatever_is_not_zero_is_true),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
