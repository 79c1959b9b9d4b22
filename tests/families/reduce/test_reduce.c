#include "support/arrays/grouping.h"
#include "support/arrays/literals.h"
#include "support/devices/variants.h"
#include "support/dice.h"
#include "support/families/reductions.h"
#include "support/harness.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Each operator and each type at least once.
static const struct {
    ndcl_reduction reduction;
    ndcl_type type;
    int variants;
} everyday[] = {
    {NDCL_SUM, NDCL_F32, ON_ALL | IN_SAMPLE},
    {NDCL_SUM, NDCL_F16, ON_CPU},
    {NDCL_SUM, NDCL_I8, ON_BOTH},
    {NDCL_SUM, NDCL_BOOL, ON_CPU},
    {NDCL_PROD, NDCL_F64, ON_CPU},
    {NDCL_PROD, NDCL_U16, ON_CPU},
    {NDCL_PROD, NDCL_I32, ON_CPU},
    {NDCL_PROD, NDCL_C64, ON_CPU},
    {NDCL_MIN, NDCL_F32, ON_CPU},
    {NDCL_MIN, NDCL_U64, ON_CPU},
    {NDCL_MAX, NDCL_F32, ON_CPU},
    {NDCL_MAX, NDCL_U8, ON_BOTH},
    {NDCL_ANY, NDCL_U32, ON_CPU},
    {NDCL_ALL, NDCL_F32, ON_CPU},
    {NDCL_COUNT_NONZERO, NDCL_C128, ON_CPU},
    {NDCL_MEAN, NDCL_I16, ON_CPU},
    {NDCL_MEAN, NDCL_F32, ON_CPU},
    {NDCL_VAR, NDCL_F32, ON_BOTH},
    {NDCL_STD, NDCL_F32, ON_CPU},
    {NDCL_STD, NDCL_C64, ON_CPU},
    {NDCL_NANSUM, NDCL_F32, ON_CPU},
    {NDCL_NANSUM, NDCL_I8, ON_CPU},
    {NDCL_NANMIN, NDCL_F32, ON_CPU},
    {NDCL_NANMAX, NDCL_F32, ON_CPU},
    {NDCL_NANMEAN, NDCL_F32, ON_CPU},
    {NDCL_ARGMIN, NDCL_I64, ON_CPU},
    {NDCL_ARGMAX, NDCL_F32, ON_BOTH},
    {NDCL_ARGMAX, NDCL_U8, ON_CPU | ON_WIDE},
    {NDCL_NANVAR, NDCL_F32, ON_BOTH},
    {NDCL_NANSTD, NDCL_F32, ON_CPU},
    {NDCL_NANARGMIN, NDCL_F32, ON_CPU},
    {NDCL_NANARGMIN, NDCL_I64, ON_CPU},
    {NDCL_NANARGMAX, NDCL_F32, ON_CPU},
};

static int variants_for(ndcl_reduction reduction, ndcl_type type)
{
    for (int i = 0; i < LENGTH_OF(everyday); i++)
        if (everyday[i].reduction == reduction && everyday[i].type == type)
            return everyday[i].variants;
    return 0;
}

// `picked` is null unless the elements that argmin or argmax pick are wanted too.
static void model_reduction(const reference_reduction *reference, const specimen *to,
                            const specimen *picked, const specimen *from, const grouping *groups)
{
    const ndcl_type type = from->memory.type;
    number *elements = gather_groups(&from->memory, &from->view, groups);
    for (int64_t i = 0; i < to->view.count; i++) {
        const number *group = elements + i * groups->size;
        const number result = reference->reduce(group, groups->size, type);
        store_number(to->memory.type, to->memory.expected, to->view.place[i], result);
        if (picked)
            store_number(type, picked->memory.expected, picked->view.place[i],
                         group[result.real < 0 ? 0 : (int64_t)result.real]);
    }
    free(elements);
}

// Runs that are long enough to be read in vectors, with a few channels or many.
static ndcl_shape roll_long_runs(void)
{
    const int64_t channels = one_in(2) ? roll(1, 5) : roll(6, 140);
    const int64_t longest = most_elements() / 6 < 40000 ? most_elements() / 6 : 40000;
    return NDCL_SHAPE(roll(1, 3), roll(1, 2), 1 + roll(longest / 2, longest) / channels, channels);
}

static void check_reduction(kernel_variant variant, ndcl_reduction reduction, ndcl_type type)
{
    const reference_reduction *reference = find_reference(reduction);
    ndcl_stream *stream = variant_stream(variant);
    tell(" %s of %s", reference->name, ndcl_type_name(type));
    const bool is_long = one_in(6);
    const ndcl_shape shape = is_long ? roll_long_runs() : roll_shape();
    const grouping groups = roll_grouping(shape);
    const view_use use = reference->fears_repeats && !holds_integers(type) ? WRITABLE : MAY_REPEAT;
    specimen from =
        is_long ? plain_specimen(stream, type, shape) : any_specimen(stream, type, shape, use);
    specimen to = roll_specimen(stream, reference->result_type(type), groups.result, WRITABLE);
    specimen picked = roll_specimen(stream, type, groups.result, WRITABLE);
    for (int64_t i = 0; i < from.view.count; i++)
        store_number(type, from.memory.expected, from.view.place[i],
                     reference->roll_element(type, groups.size));
    write_expected(&from.memory);

    const ndcl_reduce_options options = {sizeof options, .keep_axes = groups.keeps_axes};
    const bool picks = strstr(reference->name, "arg") && one_in(2);
    const ndcl_status status =
        picks
            ? ndcl_reduce_with_values(stream, to.view.array, picked.view.array, reduction,
                                      from.view.array, groups.axes, &options)
            : ndcl_reduce(stream, to.view.array, reduction, from.view.array, groups.axes, &options);
    if (reference->needs_elements && groups.size == 0) {
        expect_error(status, NDCL_ERROR_SHAPE, reference->name);
    } else if (!computes_in(variant, type) || !computes_in(variant, to.memory.type)) {
        expect_error(status, NDCL_ERROR_UNSUPPORTED, "computes in f64");
    } else {
        expect_ok(status);
        model_reduction(reference, &to, picks ? &picked : NULL, &from, &groups);
    }
    expect_contents(&to.memory, reference->rounds ? CLOSE_VALUES : SAME_VALUES);
    expect_contents(&picked.memory, SAME_VALUES);
    expect_contents(&from.memory, SAME_BITS);
    free_specimen(&picked);
    free_specimen(&to);
    free_specimen(&from);
}

SAMPLE_TEST(any_view_reduces_over_any_axes_into_any_view)
{
    enum { CASES = 60 };
    int seed = 0;
    for (ndcl_reduction reduction = 1; ndcl_reduction_name(reduction); reduction++) {
        const reference_reduction *reference = find_reference(reduction);
        if (!reference) fail_case("%s has no reference", ndcl_reduction_name(reduction));
        assert_string_equal(ndcl_reduction_name(reduction), reference->name);
        for (ndcl_type type = FIRST_TESTED_TYPE; type <= LAST_TESTED_TYPE; type++) {
            assert_int_equal(ndcl_reduction_type(reduction, type), reference->result_type(type));
            for (EACH_VARIANT(variant), seed += CASES) {
                if (!is_tested(variant, variants_for(reduction, type))) continue;
                for (int i = 0; i < case_count(CASES); i++) {
                    begin_case(seed + i);
                    check_reduction(variant, reduction, type);
                }
            }
        }
    }
}

// A literal case, which runs for each variant that its signature is tested in.
typedef struct {
    ndcl_reduction reduction;
    ndcl_type type;
    ndcl_shape shape;
    value_list given; // A single value fills the array.
    ndcl_axes axes;
    ndcl_type result_type;
    value_list expected;
} example;

static void expect_example(example row)
{
    assert_int_not_equal(variants_for(row.reduction, row.type), 0);
    for (EACH_VARIANT(variant)) {
        if (!is_tested(variant, variants_for(row.reduction, row.type))) continue;
        if (shape_count(row.shape) > 1 << 20 && !takes_large_arrays(variant)) continue;
        clear_story();
        ndcl_stream *stream = variant_stream(variant);
        ndcl_array result = {0};
        ndcl_array source = row.given.count == 1
                                ? array_filled(stream, row.type, row.shape, row.given.items[0])
                                : array_of(stream, row.type, row.shape, row.given);
        expect_ok(ndcl_reduce(stream, ndcl_new(&result), row.reduction, source, row.axes, NULL));
        assert_int_equal(result.type, row.result_type);
        expect_values(stream, result, row.expected);
        expect_ok(ndcl_release(&result));
        expect_ok(ndcl_release(&source));
    }
}

#define EXPECT(...) expect_example((example){__VA_ARGS__})

TEST(an_f32_sum_counts_past_2_to_the_24)
{
    EXPECT(NDCL_SUM, NDCL_F32, NDCL_SHAPE(1 << 25), VALUES(1), NDCL_AXES(0), NDCL_F32,
           VALUES(33554432));
    EXPECT(NDCL_SUM, NDCL_F32, NDCL_SHAPE(1 << 25, 2), VALUES(1), NDCL_AXES(0), NDCL_F32,
           VALUES(33554432));
}

TEST(f16_accumulates_in_f32)
{
    EXPECT(NDCL_SUM, NDCL_F16, NDCL_SHAPE(3000, 115), VALUES(1), NDCL_AXES(0), NDCL_F16,
           VALUES(3000));
}

TEST(small_integers_and_bools_widen)
{
    EXPECT(NDCL_SUM, NDCL_I8, NDCL_SHAPE(3), VALUES(100), NDCL_ALL_AXES, NDCL_I64, VALUES(300));
    EXPECT(NDCL_SUM, NDCL_BOOL, NDCL_SHAPE(300), VALUES(1), NDCL_ALL_AXES, NDCL_I64, VALUES(300));
    EXPECT(NDCL_PROD, NDCL_U16, NDCL_SHAPE(3), VALUES(1000, 2000, 3000), NDCL_AXES(0), NDCL_U64,
           VALUES(6e9));
    EXPECT(NDCL_MAX, NDCL_U8, NDCL_SHAPE(3), VALUES(1, 200, 3), NDCL_AXES(0), NDCL_U8, VALUES(200));
}

// Their chunks are summed in 32 bits.
TEST(sums_of_narrow_integers_count_past_2_to_the_31)
{
    EXPECT(NDCL_SUM, NDCL_I8, NDCL_SHAPE(1 << 25), VALUES(-128), NDCL_AXES(0), NDCL_I64,
           VALUES(-4294967296));
    EXPECT(NDCL_MEAN, NDCL_I16, NDCL_SHAPE(200, 70001), VALUES(-32768), NDCL_AXES(1), NDCL_F64,
           VALUES(-32768));
    EXPECT(NDCL_MEAN, NDCL_I16, NDCL_SHAPE(70001, 201), VALUES(32767), NDCL_AXES(0), NDCL_F64,
           VALUES(32767));
    EXPECT(NDCL_MEAN, NDCL_I16, NDCL_SHAPE(70, 70001, 3), VALUES(32767), NDCL_AXES(1), NDCL_F64,
           VALUES(32767));
}

TEST(no_axes_reduces_nothing_but_still_widens)
{
    EXPECT(NDCL_SUM, NDCL_I8, NDCL_SHAPE(3), VALUES(1, -2, 3), NDCL_NO_AXES, NDCL_I64,
           VALUES(1, -2, 3));
}

TEST(a_nan_anywhere_is_the_min_and_the_max)
{
    const value_list rows = VALUES(NAN, 1, 2, 1, NAN, 2, 1, 2, NAN, 1, 2, 3);
    EXPECT(NDCL_MIN, NDCL_F32, NDCL_SHAPE(4, 3), rows, NDCL_AXES(1), NDCL_F32,
           VALUES(NAN, NAN, NAN, 1));
    EXPECT(NDCL_MAX, NDCL_F32, NDCL_SHAPE(4, 3), rows, NDCL_AXES(1), NDCL_F32,
           VALUES(NAN, NAN, NAN, 3));
}

TEST(a_sum_or_product_of_nothing_is_its_identity)
{
    EXPECT(NDCL_SUM, NDCL_F32, NDCL_SHAPE(0), VALUES(7), NDCL_ALL_AXES, NDCL_F32, VALUES(0));
    EXPECT(NDCL_PROD, NDCL_I32, NDCL_SHAPE(0, 2), VALUES(7), NDCL_AXES(0), NDCL_I64, VALUES(1, 1));
}

TEST(nothing_has_no_true_element_and_no_false_one_and_no_mean)
{
    EXPECT(NDCL_ANY, NDCL_U32, NDCL_SHAPE(0), VALUES(1), NDCL_ALL_AXES, NDCL_BOOL, VALUES(0));
    EXPECT(NDCL_ALL, NDCL_F32, NDCL_SHAPE(0), VALUES(0), NDCL_ALL_AXES, NDCL_BOOL, VALUES(1));
    EXPECT(NDCL_MEAN, NDCL_F32, NDCL_SHAPE(0), VALUES(1), NDCL_ALL_AXES, NDCL_F32, VALUES(NAN));
    EXPECT(NDCL_VAR, NDCL_F32, NDCL_SHAPE(0), VALUES(1), NDCL_ALL_AXES, NDCL_F32, VALUES(NAN));
}

TEST(nan_is_skipped_unless_there_is_nothing_else)
{
    const value_list rows = VALUES(NAN, 1, 5, NAN, NAN, NAN);
    const ndcl_shape shape = NDCL_SHAPE(2, 3);
    EXPECT(NDCL_NANSUM, NDCL_F32, shape, rows, NDCL_AXES(1), NDCL_F32, VALUES(6, 0));
    EXPECT(NDCL_NANMIN, NDCL_F32, shape, rows, NDCL_AXES(1), NDCL_F32, VALUES(1, NAN));
    EXPECT(NDCL_NANMAX, NDCL_F32, shape, rows, NDCL_AXES(1), NDCL_F32, VALUES(5, NAN));
    EXPECT(NDCL_NANMEAN, NDCL_F32, shape, rows, NDCL_AXES(1), NDCL_F32, VALUES(3, NAN));
    EXPECT(NDCL_NANVAR, NDCL_F32, shape, rows, NDCL_AXES(1), NDCL_F32, VALUES(4, NAN));
    EXPECT(NDCL_NANSTD, NDCL_F32, shape, rows, NDCL_AXES(1), NDCL_F32, VALUES(2, NAN));
    EXPECT(NDCL_NANARGMIN, NDCL_F32, shape, rows, NDCL_AXES(1), NDCL_I64, VALUES(1, -4));
    EXPECT(NDCL_NANARGMAX, NDCL_F32, shape, rows, NDCL_AXES(1), NDCL_I64, VALUES(2, -4));
}

TEST(an_infinity_beats_a_skipped_nan)
{
    EXPECT(NDCL_NANARGMAX, NDCL_F32, NDCL_SHAPE(3), VALUES(NAN, -INFINITY, NAN), NDCL_AXES(0),
           NDCL_I64, VALUES(1));
}

TEST(equal_values_have_no_variance_however_large_they_are)
{
    EXPECT(NDCL_NANVAR, NDCL_F32, NDCL_SHAPE(1001), VALUES(3e38), NDCL_AXES(0), NDCL_F32,
           VALUES(0));
}

TEST(the_first_nan_is_the_argmax)
{
    const value_list rows = VALUES(3, NAN, 1, 5, 3, 9, NAN, NAN, NAN, NAN, NAN, NAN);
    EXPECT(NDCL_ARGMAX, NDCL_F32, NDCL_SHAPE(3, 4), rows, NDCL_AXES(1), NDCL_I64, VALUES(1, 2, 0));
}

TEST(a_tie_takes_the_first_index_even_at_the_end_of_the_range)
{
    EXPECT(NDCL_ARGMIN, NDCL_I64, NDCL_SHAPE(5), VALUES(0, 1, 2, 3, 0), NDCL_AXES(0), NDCL_I64,
           VALUES(0));
    EXPECT(NDCL_ARGMAX, NDCL_U8, NDCL_SHAPE(100000), VALUES(0), NDCL_AXES(0), NDCL_I64, VALUES(0));
    EXPECT(NDCL_ARGMAX, NDCL_F32, NDCL_SHAPE(100000), VALUES(-INFINITY), NDCL_AXES(0), NDCL_I64,
           VALUES(0));
}

TEST(an_index_counts_along_its_axis_alone)
{
    ndcl_stream *stream = variant_stream(CPU_KERNELS);
    ndcl_array a = array_counting(stream, NDCL_I64, NDCL_SHAPE(10, 3, 7), 0), indices = {0};
    expect_ok(ndcl_reduce(stream, ndcl_new(&indices), NDCL_ARGMIN, ndcl_flip(a, NDCL_AXES(1)),
                          NDCL_AXES(1), NULL));
    expect_shape(indices, NDCL_SHAPE(10, 7));
    expect_values(stream, indices, VALUES(2));
    expect_ok(ndcl_release(&indices));
    expect_ok(ndcl_release(&a));
}

static void expect_with_options(ndcl_reduction reduction, ndcl_array source,
                                ndcl_reduce_options options, ndcl_type type, double expected)
{
    ndcl_stream *stream = variant_stream(CPU_KERNELS);
    ndcl_array result = {0};
    options.size = sizeof options;
    expect_ok(ndcl_reduce(stream, ndcl_new(&result), reduction, source, NDCL_ALL_AXES, &options));
    assert_int_equal(result.type, type);
    expect_values(stream, result, VALUES(expected));
    expect_ok(ndcl_release(&result));
}

TEST(degrees_of_freedom_are_taken_from_the_count)
{
    ndcl_array a = array_of(variant_stream(CPU_KERNELS), NDCL_F32, NDCL_SHAPE(2), VALUES(1, 5));
    expect_with_options(NDCL_VAR, a, (ndcl_reduce_options){.ddof = 0}, NDCL_F32, 4);
    expect_with_options(NDCL_VAR, a, (ndcl_reduce_options){.ddof = 1}, NDCL_F32, 8);
    expect_with_options(NDCL_STD, a, (ndcl_reduce_options){.ddof = 1.5}, NDCL_F32, 4);
    expect_with_options(NDCL_VAR, a, (ndcl_reduce_options){.ddof = 3}, NDCL_F32, INFINITY);
    expect_with_options(NDCL_MEAN, a, (ndcl_reduce_options){.ddof = 1}, NDCL_F32, 3);
    expect_ok(ndcl_release(&a));

    a = array_of(variant_stream(CPU_KERNELS), NDCL_F32, NDCL_SHAPE(3), VALUES(1, NAN, 5));
    expect_with_options(NDCL_NANVAR, a, (ndcl_reduce_options){.ddof = 1}, NDCL_F32, 8);
    expect_with_options(NDCL_NANSTD, a, (ndcl_reduce_options){.ddof = 1.5}, NDCL_F32, 4);
    expect_with_options(NDCL_NANVAR, a, (ndcl_reduce_options){.ddof = 2}, NDCL_F32, NAN);
    expect_ok(ndcl_release(&a));
}

TEST(a_type_that_is_asked_for_applies_to_the_elements_and_the_result)
{
    ndcl_array a = array_of(variant_stream(CPU_KERNELS), NDCL_I8, NDCL_SHAPE(2), VALUES(100, 101));
    expect_with_options(NDCL_SUM, a, (ndcl_reduce_options){.type = NDCL_I8}, NDCL_I8, -55);
    expect_with_options(NDCL_MEAN, a, (ndcl_reduce_options){.type = NDCL_F32}, NDCL_F32, 100.5);
    expect_ok(ndcl_release(&a));
}

TEST(a_max_of_nothing_is_an_error_but_no_maxima_are_not)
{
    ndcl_stream *stream = variant_stream(CPU_KERNELS);
    ndcl_array empty = array_filled(stream, NDCL_F32, NDCL_SHAPE(0, 2), 0), result = {0};
    expect_error(ndcl_reduce(stream, ndcl_new(&result), NDCL_MAX, empty, NDCL_AXES(0), NULL),
                 NDCL_ERROR_SHAPE, "max");
    expect_ok(ndcl_reduce(stream, ndcl_new(&result), NDCL_MAX, empty, NDCL_AXES(1), NULL));
    expect_shape(result, NDCL_SHAPE(0));
    expect_ok(ndcl_release(&result));
    expect_ok(ndcl_release(&empty));
}

TEST(a_flipped_batch_sums_in_its_own_order)
{
    for (EACH_VARIANT(variant)) {
        ndcl_stream *stream = variant_stream(variant);
        ndcl_array a = array_counting(stream, NDCL_F32, NDCL_SHAPE(2, 1024, 16), 1), sums = {0};
        expect_ok(ndcl_reduce(stream, ndcl_new(&sums), NDCL_SUM, ndcl_flip(a, NDCL_AXES(0)),
                              NDCL_AXES(1), NULL));
        // What was the first matrix has 1, 17, 33 and so on in its first column.
        expect_values(stream, ndcl_select(ndcl_select(sums, 0, 1), 0, 0),
                      VALUES(1024 + 16 * (1023 * 1024 / 2.0)));
        expect_ok(ndcl_release(&sums));
        expect_ok(ndcl_release(&a));
    }
}

TEST(a_result_may_overwrite_its_source)
{
    for (EACH_VARIANT(variant)) {
        ndcl_stream *stream = variant_stream(variant);
        ndcl_array a = array_filled(stream, NDCL_F32, NDCL_SHAPE(700, 700), 1);
        const ndcl_array last_row = ndcl_select(a, 0, -1);
        expect_ok(ndcl_reduce(stream, last_row, NDCL_SUM, a, NDCL_AXES(1), NULL));
        expect_values(stream, last_row, VALUES(700));
        expect_values(stream, ndcl_slice(a, 0, 0, -1, 1), VALUES(1));
        expect_ok(ndcl_release(&a));
    }
}

TEST(a_result_converts_to_a_destination_of_the_same_kind)
{
    ndcl_stream *stream = variant_stream(CPU_KERNELS);
    ndcl_array a = array_of(stream, NDCL_U8, NDCL_SHAPE(2, 2), VALUES(1, 200, 3, 4)), peaks = {0};
    expect_ok(ndcl_reduce(stream, ndcl_new_as(&peaks, NDCL_F32), NDCL_MAX, a, NDCL_AXES(1), NULL));
    assert_int_equal(peaks.type, NDCL_F32);
    expect_values(stream, peaks, VALUES(200, 4));
    expect_ok(ndcl_reduce(stream, ndcl_flip(peaks, NDCL_AXES(0)), NDCL_MAX, a, NDCL_AXES(0), NULL));
    expect_values(stream, peaks, VALUES(200, 3));
    expect_ok(ndcl_release(&peaks));
    expect_ok(ndcl_release(&a));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_view_reduces_over_any_axes_into_any_view),
        cmocka_unit_test(an_f32_sum_counts_past_2_to_the_24),
        cmocka_unit_test(f16_accumulates_in_f32),
        cmocka_unit_test(small_integers_and_bools_widen),
        cmocka_unit_test(no_axes_reduces_nothing_but_still_widens),
        cmocka_unit_test(a_nan_anywhere_is_the_min_and_the_max),
        cmocka_unit_test(a_sum_or_product_of_nothing_is_its_identity),
        cmocka_unit_test(nothing_has_no_true_element_and_no_false_one_and_no_mean),
        cmocka_unit_test(nan_is_skipped_unless_there_is_nothing_else),
        cmocka_unit_test(an_infinity_beats_a_skipped_nan),
        cmocka_unit_test(equal_values_have_no_variance_however_large_they_are),
        cmocka_unit_test(the_first_nan_is_the_argmax),
        cmocka_unit_test(a_tie_takes_the_first_index_even_at_the_end_of_the_range),
        cmocka_unit_test(an_index_counts_along_its_axis_alone),
        cmocka_unit_test(degrees_of_freedom_are_taken_from_the_count),
        cmocka_unit_test(a_type_that_is_asked_for_applies_to_the_elements_and_the_result),
        cmocka_unit_test(a_max_of_nothing_is_an_error_but_no_maxima_are_not),
        cmocka_unit_test(a_flipped_batch_sums_in_its_own_order),
        cmocka_unit_test(a_result_may_overwrite_its_source),
        cmocka_unit_test(a_result_converts_to_a_destination_of_the_same_kind),
        cmocka_unit_test(sums_of_narrow_integers_count_past_2_to_the_31),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
