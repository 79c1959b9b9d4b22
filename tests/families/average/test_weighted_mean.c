#include "support/arrays/grouping.h"
#include "support/arrays/literals.h"
#include "support/devices/variants.h"
#include "support/dice.h"
#include "support/harness.h"

#include <math.h>
#include <stdlib.h>

static const struct {
    ndcl_type source, weights, result;
    int variants;
} mixes[] = {
    {NDCL_F32, NDCL_F32, NDCL_F32, ON_BOTH | IN_SAMPLE},
    {NDCL_F32, NDCL_I16, NDCL_F32, ON_CPU},
    {NDCL_F32, NDCL_F64, NDCL_F64, ON_CPU},
    {NDCL_C64, NDCL_F32, NDCL_C64, ON_CPU},
    {NDCL_C64, NDCL_I32, NDCL_C128, 0},
    {NDCL_C128, NDCL_F32, NDCL_C128, 0},
    {NDCL_F16, NDCL_F16, NDCL_F16, 0},
    {NDCL_F16, NDCL_F64, NDCL_F64, 0},
    {NDCL_F64, NDCL_BOOL, NDCL_F64, 0},
    {NDCL_BOOL, NDCL_F32, NDCL_F64, 0},
    {NDCL_I8, NDCL_I8, NDCL_F64, 0},
    {NDCL_U64, NDCL_F64, NDCL_F64, 0},
};

// Small whole numbers, whose sums are exact. One in `gaps` is NaN, if the type has that.
static void roll_elements(const specimen *array, int64_t least, int64_t gaps)
{
    const ndcl_type type = array->memory.type;
    for (int64_t i = 0; i < array->view.count; i++) {
        number value = {(long double)roll(kind_letter(type) == 'u' ? 0 : least, 4), 0, false};
        if (kind_letter(type) == 'c') value.imaginary = (long double)roll(-4, 4);
        if (gaps && !holds_integers(type) && one_in(gaps)) value.real = NAN;
        store_number(type, array->memory.expected, array->view.place[i], value);
    }
    write_expected(&array->memory);
}

static number model_mean(const number *x, const number *weights, int64_t count, bool skips_nan)
{
    number sum = {0};
    long double total = 0;
    for (int64_t i = 0; i < count; i++) {
        if (skips_nan && isnan(x[i].real)) continue;
        sum.real += x[i].real * weights[i].real;
        sum.imaginary += x[i].imaginary * weights[i].real;
        total += weights[i].real;
    }
    if (total == 0) return (number){NAN, NAN, false};
    return (number){sum.real / total, sum.imaginary / total, false};
}

static void check_mean(kernel_variant variant, int mix)
{
    ndcl_stream *s = variant_stream(variant);
    const ndcl_shape shape = roll_shape();
    const grouping groups = roll_grouping(shape);
    const bool skips_nan = one_in(2);
    tell(" %s by %s", ndcl_type_name(mixes[mix].source), ndcl_type_name(mixes[mix].weights));
    specimen from = any_specimen(s, mixes[mix].source, shape, MAY_REPEAT);
    specimen by = any_specimen(one_in(4) ? NULL : s, mixes[mix].weights, shape, MAY_REPEAT);
    specimen to = roll_specimen(s, mixes[mix].result, groups.result, WRITABLE);
    roll_elements(&from, -4, skips_nan ? 3 : 10 * groups.size);
    roll_elements(&by, -1, 0);

    const ndcl_weighted_mean_options options = {sizeof options, .keep_axes = groups.keeps_axes,
                                                .skip_nan = skips_nan};
    expect_ok(ndcl_weighted_mean(s, to.view.array, from.view.array, by.view.array, groups.axes,
                                 &options));
    number *x = gather_groups(&from.memory, &from.view, &groups);
    number *weights = gather_groups(&by.memory, &by.view, &groups);
    for (int64_t i = 0, first = 0; i < to.view.count; i++, first += groups.size)
        store_number(to.memory.type, to.memory.expected, to.view.place[i],
                     model_mean(x + first, weights + first, groups.size, skips_nan));
    expect_contents(&to.memory, CLOSE_VALUES);
    expect_contents(&from.memory, SAME_BITS);
    free(weights);
    free(x);
    free_specimen(&to);
    free_specimen(&by);
    free_specimen(&from);
}

SAMPLE_TEST(any_view_is_averaged_by_any_view_over_any_axes)
{
    enum { CASES = 60 };
    for (int mix = 0, seed = 0; mix < LENGTH_OF(mixes); mix++) {
        for (EACH_VARIANT(variant), seed += CASES) {
            if (!is_tested(variant, mixes[mix].variants) ||
                !computes_in(variant, mixes[mix].result))
                continue;
            for (int i = 0; i < case_count(CASES); i++) {
                begin_case(seed + i);
                check_mean(variant, mix);
            }
        }
    }
}

static void expect_mean(ndcl_array source, ndcl_array weights, ndcl_axes axes, value_list values)
{
    ndcl_stream *s = variant_stream(CPU_KERNELS);
    ndcl_array mean = {0};
    expect_ok(ndcl_weighted_mean(s, ndcl_new(&mean), source, weights, axes, NULL));
    assert_int_equal(mean.type, NDCL_F32);
    expect_values(s, mean, values);
    expect_ok(ndcl_release(&mean));
}

#define WEIGHTS(shape, ...) ndcl_host((float[]){__VA_ARGS__}, NDCL_F32, shape)

// Closing the device frees it.
static ndcl_array square(void)
{
    return array_of(variant_stream(CPU_KERNELS), NDCL_F32, NDCL_SHAPE(2, 2), VALUES(0, 4, 8, 12));
}

TEST(weights_with_just_the_reduced_axes_lie_along_them)
{
    const ndcl_array a = square(), cube = ndcl_reshape(a, NDCL_SHAPE(2, 1, 2));
    expect_mean(a, WEIGHTS(NDCL_SHAPE(2), 1, 3), NDCL_AXES(0), VALUES(6, 10));
    expect_mean(a, WEIGHTS(NDCL_SHAPE(2), 1, 3), NDCL_AXES(-1), VALUES(3, 11));
    expect_mean(cube, WEIGHTS(NDCL_SHAPE(2, 2), 0, 1, 0, 0), NDCL_AXES(0, 2), VALUES(4));
    expect_mean(cube, WEIGHTS(NDCL_SHAPE(2, 2), 0, 1, 0, 0), NDCL_AXES(2, 0), VALUES(8));
}

TEST(other_weights_are_broadcast)
{
    expect_mean(square(), WEIGHTS(NDCL_SHAPE(2), 1, 3), NDCL_ALL_AXES, VALUES(7));
    expect_mean(square(), WEIGHTS(NDCL_SHAPE(2, 1), 1, 3), NDCL_ALL_AXES, VALUES(8));
    expect_mean(square(), WEIGHTS(NDCL_RANK_0, 5), NDCL_AXES(0), VALUES(4, 8));
}

TEST(weights_that_cancel_give_nan)
{
    expect_mean(square(), WEIGHTS(NDCL_SHAPE(2, 2), 1, -1, 2, 2), NDCL_AXES(1), VALUES(NAN, 10));
}

TEST(sixteen_axes_that_do_not_merge_are_averaged_together)
{
    ndcl_stream *s = variant_stream(CPU_KERNELS);
    ndcl_shape shape = {.rank = NDCL_MAX_RANK};
    for (int axis = 0; axis < NDCL_MAX_RANK; axis++)
        shape.length[axis] = 2;
    const ndcl_array a = array_filled(s, NDCL_F32, shape, 0);
    set_element(s, ndcl_reshape(a, NDCL_SHAPE(1, -1)), 0, -1, 1 << NDCL_MAX_RANK);
    expect_mean(a, ndcl_transpose(array_filled(s, NDCL_F32, shape, 2)), NDCL_ALL_AXES, VALUES(1));
}

TEST(a_result_may_overwrite_its_source_and_weights)
{
    ndcl_stream *s = variant_stream(CPU_KERNELS);
    const ndcl_array a = array_filled(s, NDCL_F32, NDCL_SHAPE(700, 700), 3);
    const ndcl_array first_row = ndcl_select(a, 0, 0);
    set_element(s, a, 0, 0, 0);
    expect_ok(ndcl_weighted_mean(s, first_row, a, first_row, NDCL_AXES(1), NULL));
    expect_values(s, a, VALUES(3));
}

TEST(a_type_that_is_asked_for_overrides_that_of_the_weights)
{
    ndcl_stream *s = variant_stream(CPU_KERNELS);
    const ndcl_weighted_mean_options options = {sizeof options, .type = NDCL_F32};
    const ndcl_array weights = ndcl_host((int32_t[]){1, 3}, NDCL_I32, NDCL_SHAPE(2));
    ndcl_array mean = {0};
    expect_ok(ndcl_weighted_mean(s, ndcl_new(&mean), square(), weights, NDCL_AXES(0), &options));
    assert_int_equal(mean.type, NDCL_F32);
    expect_values(s, mean, VALUES(6, 10));
}

TEST(bad_weights_and_types_are_refused)
{
    ndcl_stream *s = variant_stream(CPU_KERNELS);
    ndcl_array mean = {0};
    const ndcl_array a = square(), to = ndcl_new(&mean), three = WEIGHTS(NDCL_SHAPE(3), 1, 2, 3);
    const ndcl_array pair = ndcl_host((float[]){1, 2}, NDCL_C64, NDCL_RANK_0);
    const ndcl_weighted_mean_options whole = {sizeof whole, .type = NDCL_I32};
    expect_error(ndcl_weighted_mean(s, to, a, three, NDCL_AXES(0), NULL), NDCL_ERROR_SHAPE,
                 "weights has shape (3,), whose axis 0 does not match axis 0");
    expect_error(ndcl_weighted_mean(s, to, a, three, NDCL_ALL_AXES, NULL), NDCL_ERROR_SHAPE,
                 "weights");
    expect_error(ndcl_weighted_mean(s, to, a, pair, NDCL_ALL_AXES, NULL), NDCL_ERROR_TYPE,
                 "weights is c64");
    expect_error(ndcl_weighted_mean(s, to, a, a, NDCL_ALL_AXES, &whole), NDCL_ERROR_TYPE,
                 "options.type is i32");
    assert_int_equal(mean.kind, NDCL_KIND_UNSET);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_view_is_averaged_by_any_view_over_any_axes),
        cmocka_unit_test(weights_with_just_the_reduced_axes_lie_along_them),
        cmocka_unit_test(other_weights_are_broadcast),
        cmocka_unit_test(weights_that_cancel_give_nan),
        cmocka_unit_test(sixteen_axes_that_do_not_merge_are_averaged_together),
        cmocka_unit_test(a_result_may_overwrite_its_source_and_weights),
        cmocka_unit_test(a_type_that_is_asked_for_overrides_that_of_the_weights),
        cmocka_unit_test(bad_weights_and_types_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
