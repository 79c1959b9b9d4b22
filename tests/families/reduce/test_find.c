#include "support/arrays/grouping.h"
#include "support/arrays/literals.h"
#include "support/devices/variants.h"
#include "support/dice.h"
#include "support/harness.h"

#include <math.h>
#include <stdlib.h>

static const int everyday[LAST_TESTED_TYPE + 1] = {
    [NDCL_F32] = ON_BOTH, [NDCL_U8] = ON_CPU, [NDCL_I64] = ON_CPU, [NDCL_C64] = ON_CPU};

static bool passes(number x, ndcl_comparison comparison, number threshold)
{
    const bool by_real = x.real != threshold.real;
    const long double a = by_real ? x.real : x.imaginary;
    const long double b = by_real ? threshold.real : threshold.imaginary;
    const bool outcomes[] = {[NDCL_GT] = a > b,  [NDCL_GE] = a >= b, [NDCL_LT] = a < b,
                             [NDCL_LE] = a <= b, [NDCL_EQ] = a == b, [NDCL_NE] = a != b};
    return outcomes[comparison];
}

// From so few values that all outcomes of a comparison are common.
static number roll_value(ndcl_type type)
{
    if (holds_integers(type)) {
        const int64_t least = kind_letter(type) == 'i' ? -1 : 0;
        return (number){(long double)roll(least, type == NDCL_BOOL ? 1 : 3), .is_integer = true};
    }
    const long double imaginary = kind_letter(type) == 'c' ? (long double)roll(-1, 1) : 0;
    return (number){one_in(20) ? NAN : (long double)roll(-1, 3), imaginary, false};
}

// The thresholds as an array of the source's shape, and as the library is given them.
typedef struct {
    specimen stored;
    ndcl_array given;
} thresholds;

static thresholds roll_thresholds(ndcl_stream *stream, ndcl_type type, ndcl_shape shape)
{
    const int64_t kind = roll(0, 3);
    const int64_t skipped = kind == 0 ? roll(0, shape.rank) : shape.rank;
    ndcl_shape own = {.rank = shape.rank - skipped};
    for (int axis = 0; axis < own.rank; axis++)
        own.length[axis] = one_in(3) ? 1 : shape.length[skipped + axis];

    thresholds rolled = {.stored = roll_specimen(stream, type, own, MAY_REPEAT)};
    modelled_view *view = &rolled.stored.view;
    void *elements = rolled.stored.memory.expected;
    number value = {0};
    for (int64_t i = 0; i < view->count; i++) {
        value = roll_value(type);
        store_number(type, elements, view->place[i], value);
    }
    write_expected(&rolled.stored.memory);

    tell(kind == 0 ? " an array" : " a scalar");
    if (kind == 0)
        rolled.given = view->array;
    else if (kind == 1)
        rolled.given =
            ndcl_scalar(type, (char *)elements + (size_t)view->place[0] * ndcl_type_size(type));
    else if (kind_letter(type) == 'c')
        rolled.given = ndcl_complex((double)value.real, (double)value.imaginary);
    else
        rolled.given = kind == 2 && !isnan(value.real) ? ndcl_integer((int64_t)value.real)
                                                       : ndcl_real((double)value.real);
    take_step(view, (view_step){STEP_BROADCAST, .shape = shape});
    return rolled;
}

// Whether some value of roll_value gives this outcome. If one does, so does one of these.
static bool can_give(bool outcome, ndcl_type type, ndcl_comparison comparison, number limit)
{
    const long double imaginary = kind_letter(type) == 'c';
    const bool is_signed = kind_letter(type) != 'u' && type != NDCL_BOOL;
    const number least = {-is_signed, -imaginary, false};
    const number most = {type == NDCL_BOOL ? 1 : 3, imaginary, false};
    return passes(limit, comparison, limit) == outcome ||
           passes(least, comparison, limit) == outcome ||
           passes(most, comparison, limit) == outcome ||
           (!holds_integers(type) && passes((number){.real = NAN}, comparison, limit) == outcome);
}

// About one element in `rarity` passes, where the thresholds leave a choice.
static void fill_source(const specimen *source, ndcl_comparison comparison, const specimen *limits,
                        int64_t rarity)
{
    const ndcl_type type = source->memory.type;
    for (int64_t i = 0; i < source->view.count; i++) {
        const number limit = load_number(type, limits->memory.expected, limits->view.place[i]);
        const bool wanted = one_in(rarity);
        number value = roll_value(type);
        const int tries = can_give(wanted, type, comparison, limit) ? 100 : 0;
        for (int j = 0; j < tries && passes(value, comparison, limit) != wanted; j++)
            value = roll_value(type);
        store_number(type, source->memory.expected, source->view.place[i], value);
    }
    write_expected(&source->memory);
}

static void model_search(const specimen *to, const specimen *from, ndcl_comparison comparison,
                         const specimen *limits, const grouping *groups, bool last)
{
    number *elements = gather_groups(&from->memory, &from->view, groups);
    number *limit = gather_groups(&limits->memory, &limits->view, groups);
    for (int64_t i = 0; i < to->view.count; i++) {
        int64_t found = -1;
        for (int64_t j = 0, at = i * groups->size; j < groups->size; j++, at++)
            if (passes(elements[at], comparison, limit[at]) && (last || found < 0)) found = j;
        ((int64_t *)to->memory.expected)[to->view.place[i]] = found;
    }
    free(limit);
    free(elements);
}

static void check_search(kernel_variant variant, ndcl_type type)
{
    ndcl_stream *stream = variant_stream(variant);
    const ndcl_shape shape = roll_shape();
    const grouping groups = roll_grouping(shape);
    const ndcl_comparison comparison = (ndcl_comparison)roll(NDCL_GT, NDCL_NE);
    const ndcl_find_options options = {sizeof options, groups.keeps_axes, .last = one_in(3)};
    tell(" %s %s, comparison %d with", options.last ? "last" : "first", ndcl_type_name(type),
         comparison);

    thresholds limits = roll_thresholds(stream, type, shape);
    specimen from = any_specimen(stream, type, shape, MAY_REPEAT);
    specimen to = roll_specimen(stream, NDCL_I64, groups.result, WRITABLE);
    fill_source(&from, comparison, &limits.stored, groups.size / (one_in(3) ? 20 : 1) + 1);

    const ndcl_status status = ndcl_find(stream, to.view.array, from.view.array, comparison,
                                         limits.given, groups.axes, &options);
    if (!computes_in(variant, type)) {
        assert_int_equal(status, NDCL_ERROR_UNSUPPORTED);
    } else {
        expect_ok(status);
        model_search(&to, &from, comparison, &limits.stored, &groups, options.last);
    }
    expect_contents(&to.memory, SAME_BITS);
    free_specimen(&to);
    free_specimen(&from);
    free_specimen(&limits.stored);
}

TEST(any_view_is_searched_over_any_axes_for_any_threshold)
{
    enum { CASES = 120 };
    int seed = 0;
    for (ndcl_type type = FIRST_TESTED_TYPE; type <= LAST_TESTED_TYPE; type++) {
        for (EACH_VARIANT(variant), seed += CASES) {
            for (int i = 0; i < case_count(CASES) && is_tested(variant, everyday[type]); i++) {
                begin_case(seed + i);
                check_search(variant, type);
            }
        }
    }
}

static void expect_first(ndcl_type type, value_list row, ndcl_comparison comparison,
                         ndcl_array threshold, double expected)
{
    ndcl_stream *stream = variant_stream(CPU_KERNELS);
    ndcl_array a = array_of(stream, type, NDCL_SHAPE(row.count), row), index = {0};
    expect_ok(ndcl_find(stream, ndcl_new(&index), a, comparison, threshold, NDCL_AXES(0), NULL));
    assert_int_equal(index.type, NDCL_I64);
    expect_values(stream, index, VALUES(expected));
    expect_ok(ndcl_release(&index));
    expect_ok(ndcl_release(&a));
}

TEST(no_match_gives_minus_one_and_nan_passes_only_ne)
{
    expect_first(NDCL_F32, VALUES(0, 0.5, 0.25), NDCL_GT, ndcl_real(0.5), -1);
    expect_first(NDCL_F32, VALUES(0, 0.5, 0.75), NDCL_GT, ndcl_real(0.5), 2);
    expect_first(NDCL_F32, VALUES(0, NAN, 0), NDCL_GT, ndcl_real(0.5), -1);
    expect_first(NDCL_F32, VALUES(0, NAN, 0), NDCL_NE, ndcl_real(0), 1);
}

TEST(a_weak_threshold_is_rounded_to_the_type_of_the_floats)
{
    expect_first(NDCL_F32, VALUES(0, 0.1), NDCL_EQ, ndcl_real(0.1), 1);
}

TEST(integers_are_compared_with_a_real_number_as_it_is)
{
    expect_first(NDCL_U8, VALUES(2, 3), NDCL_GE, ndcl_real(2.5), 1);
    expect_first(NDCL_U8, VALUES(3, 2), NDCL_LT, ndcl_real(2.5), 1);
    expect_first(NDCL_U8, VALUES(2, 3), NDCL_EQ, ndcl_real(2.5), -1);
    expect_first(NDCL_U8, VALUES(2, 3), NDCL_NE, ndcl_real(2.5), 0);
    expect_first(NDCL_U8, VALUES(0, 255), NDCL_GT, ndcl_real(-0.5), 0);
    expect_first(NDCL_U8, VALUES(0, 255), NDCL_GE, ndcl_real(INFINITY), -1);
    expect_first(NDCL_I64, VALUES(-3, -2), NDCL_GT, ndcl_real(-2.5), 1);
}

TEST(thresholds_of_another_type_are_compared_in_a_common_one)
{
    ndcl_array limits = array_filled(variant_stream(CPU_KERNELS), NDCL_F32, NDCL_SHAPE(1), 2.5);
    expect_first(NDCL_U8, VALUES(2, 3), NDCL_GE, limits, 1);
    expect_ok(ndcl_release(&limits));
}

// Long enough to be searched in passes. One line is settled in the first, one later, one never.
static void search_long_lines(ndcl_stream *stream, bool along_rows)
{
    enum { LENGTH = 1 << 24 };
    const ndcl_shape shape = along_rows ? NDCL_SHAPE(3, LENGTH) : NDCL_SHAPE(LENGTH, 3);
    ndcl_array a = array_filled(stream, NDCL_F32, shape, 0), found = {0};
    const ndcl_array rows = along_rows ? a : ndcl_transpose(a);
    const int64_t matches[][2] = {{0, 5}, {0, LENGTH - 9}, {1, LENGTH / 2}, {1, LENGTH - 1}};
    for (int i = 0; i < LENGTH_OF(matches); i++)
        set_element(stream, rows, matches[i][0], matches[i][1], 1);
    const ndcl_find_options last = {sizeof last, .last = 1};
    expect_ok(
        ndcl_find(stream, ndcl_new(&found), rows, NDCL_GT, ndcl_real(0.5), NDCL_AXES(1), NULL));
    expect_values(stream, found, VALUES(5, LENGTH / 2.0, -1));
    expect_ok(ndcl_find(stream, found, rows, NDCL_GT, ndcl_real(0.5), NDCL_AXES(1), &last));
    expect_values(stream, found, VALUES(LENGTH - 9, LENGTH - 1, -1));
    expect_ok(ndcl_release(&found));
    expect_ok(ndcl_release(&a));
}

TEST(a_later_match_does_not_replace_an_earlier_one_in_a_long_search)
{
    for (EACH_VARIANT(variant)) {
        for (int along_rows = 0; along_rows < 2 && is_tested(variant, ON_BOTH); along_rows++) {
            if (!takes_large_arrays(variant) && !(along_rows && runs_every_case())) continue;
            clear_story();
            const uint64_t before = count_launches(variant);
            search_long_lines(variant_stream(variant), along_rows);
            assert_true(count_launches(variant) - before > 4); // Or it was not in passes.
        }
    }
}

TEST(a_transposed_array_is_searched_in_the_order_of_its_indices)
{
    enum { ROWS = 12288, COLUMNS = 4096 };
    ndcl_stream *stream = variant_stream(CPU_KERNELS);
    ndcl_array a = array_filled(stream, NDCL_F32, NDCL_SHAPE(COLUMNS, ROWS), 0), found = {0};
    const ndcl_array view = ndcl_transpose(a);
    // Each match comes before the last by index, and after it in memory.
    const int64_t matches[][2] = {{ROWS - 1, 0}, {ROWS / 2, 7}, {3, COLUMNS - 1}};
    for (int i = 0; i < LENGTH_OF(matches); i++) {
        set_element(stream, view, matches[i][0], matches[i][1], 1);
        expect_ok(ndcl_find(stream, ndcl_new(&found), view, NDCL_GT, ndcl_real(0.5), NDCL_ALL_AXES,
                            NULL));
        expect_values(stream, found, VALUES((double)(matches[i][0] * COLUMNS + matches[i][1])));
        expect_ok(ndcl_release(&found));
    }
    expect_ok(ndcl_release(&a));
}

TEST(a_wrong_comparison_or_threshold_is_refused)
{
    ndcl_stream *stream = variant_stream(CPU_KERNELS);
    ndcl_array a = array_filled(stream, NDCL_U8, NDCL_SHAPE(2, 3), 1), found = {0};
    const ndcl_array to = ndcl_new(&found);
    expect_error(ndcl_find(stream, to, a, 0, a, NDCL_AXES(0), NULL), NDCL_ERROR_ARGUMENT,
                 "comparison 0");
    expect_error(ndcl_find(stream, to, a, NDCL_GT, ndcl_transpose(a), NDCL_AXES(0), NULL),
                 NDCL_ERROR_SHAPE, "threshold");
    expect_error(ndcl_find(stream, to, a, NDCL_GT, ndcl_integer(256), NDCL_AXES(0), NULL),
                 NDCL_ERROR_TYPE, "256");
    assert_int_equal(found.kind, NDCL_KIND_UNSET);
    expect_ok(ndcl_release(&a));
}

// Each element is a line of its own, so a 0 is a pass and a -1 a failure.
static void expect_passes(ndcl_stream *stream, ndcl_array host, ndcl_comparison comparison,
                          ndcl_array threshold, value_list expected)
{
    ndcl_array source = {0}, found = {0};
    expect_ok(ndcl_upload(stream, ndcl_new(&source), host));
    expect_ok(
        ndcl_find(stream, ndcl_new(&found), source, comparison, threshold, NDCL_NO_AXES, NULL));
    expect_values(stream, found, expected);
    expect_ok(ndcl_release(&found));
    expect_ok(ndcl_release(&source));
}

TEST(signed_and_unsigned_integers_are_compared_exactly)
{
    // The last three are NaN, infinity and zero, if they are taken for f64.
    const int64_t big = INT64_C(1) << 53, infinite = INT64_C(0x7ff) << 52;
    const int64_t signeds[] = {big + 1, big, -1, INT64_MAX, infinite + 1, infinite, INT64_MIN};
    const uint64_t unsigneds[] = {
        (uint64_t)big,          (uint64_t)big + 1,  UINT64_MAX, UINT64_C(1) << 63,
        (uint64_t)infinite + 1, (uint64_t)infinite, 0};
    const ndcl_array x = ndcl_host(signeds, NDCL_I64, NDCL_SHAPE(7));
    const ndcl_array y = ndcl_host(unsigneds, NDCL_U64, NDCL_SHAPE(7));
    for (EACH_VARIANT(variant)) {
        if (!is_tested(variant, ON_CPU) || !computes_in(variant, NDCL_F64)) continue;
        ndcl_stream *stream = variant_stream(variant);
        expect_passes(stream, x, NDCL_GT, y, VALUES(0, -1, -1, -1, -1, -1, -1));
        expect_passes(stream, x, NDCL_EQ, y, VALUES(-1, -1, -1, -1, 0, 0, -1));
        expect_passes(stream, y, NDCL_GE, x, VALUES(-1, 0, 0, 0, 0, 0, 0));
        expect_passes(stream, y, NDCL_NE, x, VALUES(0, 0, 0, 0, -1, -1, 0));
        expect_passes(stream, x, NDCL_LT, ndcl_scalar(NDCL_U64, &unsigneds[1]),
                      VALUES(-1, 0, 0, -1, -1, -1, 0));

        const ndcl_array reals = ndcl_host((double[]){-2, -1, NAN}, NDCL_F64, NDCL_SHAPE(3));
        expect_passes(stream, reals, NDCL_LT, ndcl_select(reals, 0, 1), VALUES(0, -1, -1));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_view_is_searched_over_any_axes_for_any_threshold),
        cmocka_unit_test(no_match_gives_minus_one_and_nan_passes_only_ne),
        cmocka_unit_test(a_weak_threshold_is_rounded_to_the_type_of_the_floats),
        cmocka_unit_test(integers_are_compared_with_a_real_number_as_it_is),
        cmocka_unit_test(thresholds_of_another_type_are_compared_in_a_common_one),
        cmocka_unit_test(a_later_match_does_not_replace_an_earlier_one_in_a_long_search),
        cmocka_unit_test(a_transposed_array_is_searched_in_the_order_of_its_indices),
        cmocka_unit_test(a_wrong_comparison_or_threshold_is_refused),
        cmocka_unit_test(signed_and_unsigned_integers_are_compared_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
