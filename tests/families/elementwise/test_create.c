// Constant arrays, identity matrices and ranges. Closing the device frees the arrays.
#include "support/arrays/guarded.h"
#include "support/arrays/literals.h"
#include "support/arrays/numbers.h"
#include "support/devices/variants.h"
#include "support/dice.h"
#include "support/harness.h"

#include <math.h>
#include <ndcl_math.h>

static bool is_tried(ndcl_type type)
{
    if (type == NDCL_C128 && !variant_info(NATIVE_KERNELS).has_fp64) return false;
    return testing_in_full() || ndcl_type_size(type) <= 4;
}

TEST(a_fill_writes_its_view_and_nothing_else)
{
    for (int seed = 0; seed < case_count(60); seed++) {
        begin_case(seed);
        const ndcl_type type = (ndcl_type)roll(FIRST_TESTED_TYPE, LAST_TESTED_TYPE);
        if (!is_tried(type)) continue;
        ndcl_stream *s = variant_stream(NATIVE_KERNELS);
        specimen target = roll_specimen(s, type, roll_shape(), WRITABLE);
        const double whole =
            (double)roll(kind_letter(type) == 'i' ? -100 : 0, type == NDCL_BOOL ? 1 : 100);
        const double value = holds_integers(type) ? whole : ldexp(-whole / 7, (int)roll(-26, 8));
        expect_ok(ndcl_fill(s, target.view.array, ndcl_real(value)));
        for (int64_t i = 0; i < target.view.count; i++)
            store_number(type, target.memory.expected, target.view.place[i],
                         (number){.real = value});
        expect_contents(&target.memory, SAME_BITS);
        free_specimen(&target);
    }
}

TEST(zeros_and_ones_have_the_type_and_shape_asked_for)
{
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    for (ndcl_type type = FIRST_TESTED_TYPE; type <= LAST_TESTED_TYPE; type++) {
        if (!is_tried(type)) continue;
        ndcl_array a = {0};
        expect_ok(ndcl_ones(s, &a, type, NDCL_SHAPE(3, 5)));
        expect_values(s, a, VALUES(1));
        expect_ok(ndcl_release(&a));
        expect_ok(ndcl_zeros(s, &a, type, NDCL_SHAPE(3, 5)));
        expect_values(s, a, VALUES(0));
        expect_shape(a, NDCL_SHAPE(3, 5));
        assert_int_equal(a.type, type);
    }
}

TEST(eye_sets_any_diagonal_through_any_view)
{
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    const ndcl_array turned = ndcl_rot90(array_filled(s, NDCL_F32, NDCL_SHAPE(4, 3), 9), 1, 0, 1);
    for (int diagonal = -4; diagonal <= 5; diagonal++) {
        double right[12];
        for (int i = 0; i < 12; i++)
            right[i] = i % 4 == i / 4 + diagonal;
        expect_ok(ndcl_eye(s, turned, 3, 4, diagonal));
        expect_values(s, turned, (value_list){12, right});
    }
    expect_ok(ndcl_eye(s, turned, 3, 4, INT64_MIN));
    expect_values(s, turned, VALUES(0));
}

static ndcl_array range_of(ndcl_type type, ndcl_array start, ndcl_array stop, ndcl_array step)
{
    ndcl_array a = {0};
    expect_ok(
        ndcl_arange(variant_stream(NATIVE_KERNELS), ndcl_new_as(&a, type), start, stop, step));
    return a;
}

TEST(a_range_of_integers_is_exact_across_its_type)
{
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    const ndcl_array a = range_of(NDCL_NO_TYPE, ndcl_integer(INT64_MAX), ndcl_integer(INT64_MIN),
                                  ndcl_integer(-INT64_MAX));
    int64_t found[3] = {0};
    expect_ok(ndcl_download(s, ndcl_host(found, NDCL_I64, NDCL_SHAPE(3)), a));
    assert_true(a.type == NDCL_I64 && found[0] == INT64_MAX && found[1] == 0);
    assert_true(found[2] == -INT64_MAX);

    expect_values(s, range_of(NDCL_U64, ndcl_integer(9), ndcl_integer(-1), ndcl_integer(-3)),
                  VALUES(9, 6, 3, 0));
    expect_shape(range_of(NDCL_U64, ndcl_integer(-5), ndcl_integer(-9), ndcl_integer(1)),
                 NDCL_SHAPE(0));
}

TEST(a_range_of_floats_has_numpys_length_and_ends)
{
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    // 1.3 is included, since (1.3 - 1) / 0.1 rounds to more than 3.
    expect_values(s, range_of(NDCL_F32, ndcl_integer(1), ndcl_real(1.3), ndcl_real(0.1)),
                  VALUES(1, 1.1F, 1.2F, 1.3F));

    ndcl_array a = {0};
    const ndcl_linspace_options open = {sizeof open, .excludes_stop = 1};
    expect_ok(ndcl_linspace(s, ndcl_new_as(&a, NDCL_F32), 2, -2, 4, &open));
    expect_values(s, a, VALUES(2, 1, 0, -1));
    expect_ok(ndcl_linspace(s, ndcl_new_as(&a, NDCL_F32), 2, -2, 1, NULL));
    expect_values(s, a, VALUES(2));

    enum { COUNT = 1000 };
    float found[COUNT] = {0};
    expect_ok(ndcl_linspace(s, ndcl_new_as(&a, NDCL_F32), -0.7, 0.1, COUNT, NULL));
    expect_ok(ndcl_download(s, ndcl_host(found, NDCL_F32, NDCL_SHAPE(COUNT)), a));
    assert_true(found[0] == -0.7F && found[COUNT - 1] == 0.1F);
    for (int i = 0; i < COUNT; i++) {
        const double right = -0.7 + i * 0.8 / (COUNT - 1);
        assert_true(fabs(found[i] - right) <= 0x1.01p-24 * fabs(right));
    }

    // Leaving the end point out changes no other value.
    for (int count = 2; count < 50; count++) {
        float without[COUNT] = {0};
        expect_ok(ndcl_linspace(s, ndcl_new_as(&a, NDCL_F32), -0.7, 0.1, count + 1, NULL));
        expect_ok(ndcl_download(s, ndcl_host(found, NDCL_F32, NDCL_SHAPE(count + 1)), a));
        expect_ok(ndcl_linspace(s, ndcl_new_as(&a, NDCL_F32), -0.7, 0.1, count, &open));
        expect_ok(ndcl_download(s, ndcl_host(without, NDCL_F32, NDCL_SHAPE(count)), a));
        assert_memory_equal(found, without, (size_t)count * sizeof *found);
    }

    // The distance from the start overflows, though no value does.
    expect_ok(ndcl_linspace(s, ndcl_new_as(&a, NDCL_F32), -0x3p126, 0x3p126, 3, &open));
    expect_values(s, a, VALUES(-0x3p126, -0x1p126, 0x1p126));
}

TEST(a_wrong_creation_is_named_and_changes_nothing)
{
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    const ndcl_array x = array_of(s, NDCL_U8, NDCL_SHAPE(3), VALUES(1, 2, 3)),
                     one = ndcl_integer(1);
    ndcl_array a = {0};
    expect_error(ndcl_fill(s, x, ndcl_integer(-1)), NDCL_ERROR_TYPE, "-1, which does not fit u8");
    expect_error(ndcl_fill(s, x, ndcl_real(0.5)), NDCL_ERROR_TYPE, "0.5, which does not fit u8");
    expect_error(ndcl_fill(s, x, ndcl_complex(1, 1)), NDCL_ERROR_TYPE, "imaginary");
    expect_error(ndcl_fill(s, x, x), NDCL_ERROR_ARGUMENT, "value");
    expect_error(ndcl_zeros(s, &a, NDCL_NO_TYPE, NDCL_SHAPE(1)), NDCL_ERROR_TYPE, "ndcl_type");
    expect_error(ndcl_eye(s, ndcl_new(&a), -1, 2, 0), NDCL_ERROR_SHAPE, "-1");
    expect_error(ndcl_arange(s, x, one, one, ndcl_integer(0)), NDCL_ERROR_ARGUMENT, "step is 0");
    expect_error(ndcl_arange(s, x, one, ndcl_real(NAN), one), NDCL_ERROR_ARGUMENT, "stop is nan");
    expect_error(ndcl_arange(s, x, one, ndcl_real(1e30), one), NDCL_ERROR_SHAPE, "1e+30 values");
    expect_error(ndcl_arange(s, x, ndcl_integer(254), ndcl_integer(257), one), NDCL_ERROR_TYPE,
                 "from 254 to 256");
    expect_error(ndcl_linspace(s, x, 0, 1, 3, NULL), NDCL_ERROR_TYPE, "destination is u8");
    expect_error(ndcl_linspace(s, x, 0, 1, 4, NULL), NDCL_ERROR_SHAPE, "has shape (3,)");
    expect_error(ndcl_linspace(s, ndcl_new(&a), 0, 1, -1, NULL), NDCL_ERROR_SHAPE, "count is -1");
    expect_values(s, x, VALUES(1, 2, 3));
    assert_int_equal(a.kind, NDCL_KIND_UNSET);
}

TEST(a_range_whose_arithmetic_underflows_or_rounds_is_numpys)
{
    if (!variant_info(NATIVE_KERNELS).has_fp64) skip();
    static const struct {
        double start, stop, step;
        int64_t count;
    } cases[] = {{0, 1e-300, 1e300, 1},  {0, -1e-300, -1e300, 1}, {0, -1e-300, 1e300, 0},
                 {0, 1e-300, -1e300, 0}, {2, 3, INFINITY, 1},     {2, 3, -INFINITY, 0},
                 {2, 2, 1e300, 0}};
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    for (int i = 0; i < LENGTH_OF(cases); i++) {
        const ndcl_array a = range_of(NDCL_F64, ndcl_real(cases[i].start), ndcl_real(cases[i].stop),
                                      ndcl_real(cases[i].step));
        expect_shape(a, NDCL_SHAPE(cases[i].count));
        if (cases[i].count) expect_values(s, a, VALUES(cases[i].start));
    }
    const int64_t big = INT64_C(1) << 53;
    expect_shape(range_of(NDCL_F64, ndcl_integer(big), ndcl_integer(big + 1), ndcl_real(1)),
                 NDCL_SHAPE(1));

    const double least = 0x1p-1074;
    ndcl_array a = {0};
    expect_ok(ndcl_linspace(s, ndcl_new(&a), 0, 2 * least, 6, NULL));
    expect_values(s, a, VALUES(0, 0, least, least, 2 * least, 2 * least));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fill_writes_its_view_and_nothing_else),
        cmocka_unit_test(zeros_and_ones_have_the_type_and_shape_asked_for),
        cmocka_unit_test(eye_sets_any_diagonal_through_any_view),
        cmocka_unit_test(a_range_of_integers_is_exact_across_its_type),
        cmocka_unit_test(a_range_of_floats_has_numpys_length_and_ends),
        cmocka_unit_test(a_wrong_creation_is_named_and_changes_nothing),
        cmocka_unit_test(a_range_whose_arithmetic_underflows_or_rounds_is_numpys),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
