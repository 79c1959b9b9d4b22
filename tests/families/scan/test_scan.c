#include "support/arrays/guarded.h"
#include "support/arrays/literals.h"
#include "support/devices/small_cache.h"
#include "support/devices/variants.h"
#include "support/dice.h"
#include "support/families/reductions.h"
#include "support/harness.h"

#include <math.h>
#include <stdlib.h>

// Each operator, and each pair of widths of the source and the result.
static const struct {
    ndcl_reduction reduction;
    ndcl_type type;
    int variants;
} everyday[] = {
    {NDCL_SUM, NDCL_F32, ON_BOTH | IN_SAMPLE},
    {NDCL_SUM, NDCL_I8, ON_CPU},
    {NDCL_SUM, NDCL_F16, ON_CPU},
    {NDCL_PROD, NDCL_I32, ON_WIDE},
    {NDCL_PROD, NDCL_C64, ON_CPU},
    {NDCL_SUM, NDCL_F64, ON_CPU},
    {NDCL_MIN, NDCL_F32, ON_CPU},
    {NDCL_MAX, NDCL_U8, ON_CPU},
};

static int variants_for(ndcl_reduction reduction, ndcl_type type)
{
    for (int i = 0; i < LENGTH_OF(everyday); i++)
        if (everyday[i].reduction == reduction && everyday[i].type == type)
            return everyday[i].variants;
    return 0;
}

static number starting_value(ndcl_reduction reduction, ndcl_type type)
{
    if (reduction == NDCL_SUM || reduction == NDCL_PROD)
        return (number){reduction == NDCL_PROD, .is_integer = holds_integers(type)};
    if (type == NDCL_BOOL) return (number){reduction == NDCL_MIN, .is_integer = true};
    // An integer saturates.
    const long double limit = reduction == NDCL_MIN ? INFINITY : -INFINITY;
    long double element[1];
    store_number(type, element, 0, (number){limit, limit, false});
    return load_number(type, element, 0);
}

static void model_scan(ndcl_reduction reduction, const specimen *to, const specimen *from, int axis,
                       bool exclusive)
{
    const ndcl_shape shape = from->view.shape;
    const ndcl_type type = from->memory.type;
    int64_t step = 1;
    for (int inner = axis + 1; inner < shape.rank; inner++)
        step *= shape.length[inner];

    number *totals = allocate_items(from->view.count, sizeof *totals);
    for (int64_t i = 0; i < from->view.count; i++) {
        const bool is_first = i / step % shape.length[axis] == 0;
        const number pair[] = {is_first ? starting_value(reduction, type) : totals[i - step],
                               load_number(type, from->memory.expected, from->view.place[i])};
        totals[i] = find_reference(reduction)->reduce(pair, 2, type);
        store_number(to->memory.type, to->memory.expected, to->view.place[i],
                     exclusive ? pair[0] : totals[i]);
    }
    free(totals);
}

static specimen roll_operand(ndcl_stream *stream, ndcl_type type, ndcl_shape shape, bool plain,
                             view_use use)
{
    return plain ? plain_specimen(stream, type, shape) : roll_specimen(stream, type, shape, use);
}

static void check_scan(kernel_variant variant, ndcl_reduction reduction, ndcl_type type)
{
    const reference_reduction *reference = find_reference(reduction);
    ndcl_stream *stream = variant_stream(variant);
    ndcl_shape shape = roll_shape();
    if (shape.rank == 0) shape = NDCL_SHAPE(1);
    const int axis = roll_axis(shape.rank);
    const ndcl_scan_options options = {sizeof options, .exclusive = one_in(3)};
    tell(" %s %s along %d", options.exclusive ? "exclusive" : "inclusive", reference->name, axis);

    const bool plain = one_in(2), in_place = reference->result_type(type) == type && one_in(4);
    const bool fears_repeats = in_place || (reference->fears_repeats && !holds_integers(type));
    specimen from = roll_operand(stream, type, shape, plain, fears_repeats ? WRITABLE : MAY_REPEAT);
    specimen to = in_place ? from
                           : roll_operand(stream, reference->result_type(type), shape,
                                          plain || one_in(2), WRITABLE);
    for (int64_t i = 0; i < from.view.count; i++)
        store_number(type, from.memory.expected, from.view.place[i],
                     reference->roll_element(type, shape.length[axis]));
    write_expected(&from.memory);

    const int spelled = one_in(3) ? axis - (int)shape.rank : axis;
    const ndcl_status status =
        ndcl_scan(stream, to.view.array, reduction, from.view.array, spelled, &options);
    if (!computes_in(variant, type)) {
        assert_int_equal(status, NDCL_ERROR_UNSUPPORTED);
    } else {
        expect_ok(status);
        model_scan(reduction, &to, &from, axis, options.exclusive);
    }
    expect_contents(&to.memory, SAME_VALUES);
    if (!in_place) {
        expect_contents(&from.memory, SAME_BITS);
        free_specimen(&to);
    }
    free_specimen(&from);
}

SAMPLE_TEST(any_view_scans_along_any_axis_into_any_view)
{
    enum { CASES = 150 };
    int seed = 0;
    for (ndcl_reduction reduction = NDCL_SUM; reduction <= NDCL_MAX; reduction++) {
        for (ndcl_type type = FIRST_TESTED_TYPE; type <= LAST_TESTED_TYPE; type++) {
            for (EACH_VARIANT(variant), seed += CASES) {
                if (!is_tested(variant, variants_for(reduction, type))) continue;
                for (int i = 0; i < case_count(CASES); i++) {
                    begin_case(seed + i);
                    check_scan(variant, reduction, type);
                }
            }
        }
    }
}

TEST(flipped_views_scan_backwards)
{
    ndcl_stream *stream = variant_stream(CPU_KERNELS);
    ndcl_array a = array_counting(stream, NDCL_F32, NDCL_SHAPE(4), 1);
    const ndcl_array flipped = ndcl_flip(a, NDCL_AXES(0));
    expect_ok(ndcl_scan(stream, flipped, NDCL_SUM, flipped, 0, NULL));
    expect_values(stream, a, VALUES(10, 9, 7, 4));
    expect_ok(ndcl_release(&a));
}

TEST(a_result_may_overlap_its_source)
{
    ndcl_stream *stream = variant_stream(CPU_KERNELS);
    ndcl_array a = array_filled(stream, NDCL_F32, NDCL_SHAPE(100001), 1);
    expect_ok(ndcl_scan(stream, ndcl_slice(a, 0, 1, NDCL_OMIT, 1), NDCL_SUM,
                        ndcl_slice(a, 0, 0, -1, 1), 0, NULL));
    expect_values(stream, ndcl_slice(a, 0, 0, NDCL_OMIT, 50000), VALUES(1, 50000, 100000));
    expect_ok(ndcl_release(&a));
}

TEST(small_integers_widen_unless_a_type_is_asked_for)
{
    ndcl_stream *stream = variant_stream(CPU_KERNELS);
    ndcl_array a = array_filled(stream, NDCL_I8, NDCL_SHAPE(3), 100), wide = {0}, narrow = {0};
    expect_ok(ndcl_scan(stream, ndcl_new(&wide), NDCL_SUM, a, 0, NULL));
    assert_int_equal(wide.type, NDCL_I64);
    expect_values(stream, wide, VALUES(100, 200, 300));

    const ndcl_scan_options options = {sizeof options, .type = NDCL_I8};
    expect_ok(ndcl_scan(stream, ndcl_new(&narrow), NDCL_SUM, a, 0, &options));
    assert_int_equal(narrow.type, NDCL_I8);
    expect_values(stream, narrow, VALUES(100, -56, 44));
    expect_ok(ndcl_scan(stream, wide, NDCL_SUM, wide, 0, &options));
    expect_values(stream, wide, VALUES(100, 44, 88));
    expect_ok(ndcl_release(&narrow));
    expect_ok(ndcl_release(&wide));
    expect_ok(ndcl_release(&a));
}

TEST(f16_accumulates_in_f32)
{
    ndcl_stream *stream = variant_stream(CPU_KERNELS);
    ndcl_array a = array_filled(stream, NDCL_F16, NDCL_SHAPE(3000, 115), 1);
    expect_ok(ndcl_scan(stream, a, NDCL_SUM, a, 0, NULL));
    expect_values(stream, ndcl_select(a, 0, -1), VALUES(3000));
    expect_ok(ndcl_release(&a));
}

static void check_square_of_ones(int side, int axis, bool exclusive)
{
    clear_story();
    tell("side %d, %s along %d", side, exclusive ? "exclusive" : "inclusive", axis);
    ndcl_stream *stream = variant_stream(CPU_KERNELS);
    const ndcl_scan_options options = {sizeof options, .exclusive = exclusive};
    ndcl_array a = array_filled(stream, NDCL_F32, NDCL_SHAPE(side, side), 1);
    float *sums = allocate_items((int64_t)side * side, sizeof *sums);
    expect_ok(ndcl_scan(stream, a, NDCL_SUM, a, axis, &options));
    expect_ok(ndcl_download(stream, ndcl_host(sums, NDCL_F32, ndcl_shape_of(a)), a));
    for (int row = 0; row < side; row++)
        for (int column = 0; column < side; column++)
            if (sums[row * side + column] != (float)((axis ? column : row) + !exclusive))
                fail_case("the sum at (%d, %d) is wrong", row, column);
    free(sums);
    expect_ok(ndcl_release(&a));
}

// A CPU writes these with streaming stores, which fault if they are not aligned.
TEST(a_result_past_the_cache_is_whole_whether_or_not_its_rows_are_aligned)
{
    for (int side = 4096; side <= 4097; side++) {
        for (int axis = 0; axis < 2; axis++) {
            check_square_of_ones(side, axis, false);
            check_square_of_ones(side, axis, true);
        }
    }
}

TEST(a_wrong_axis_operator_or_type_is_refused)
{
    ndcl_stream *stream = variant_stream(CPU_KERNELS);
    ndcl_array a = array_filled(stream, NDCL_F32, NDCL_SHAPE(2, 3), 1), result = {0};
    const ndcl_scan_options no_such_type = {sizeof no_such_type, .type = 99};
    expect_error(ndcl_scan(stream, ndcl_new(&result), NDCL_SUM, a, 2, NULL), NDCL_ERROR_AXIS,
                 "axis 2 is out of range");
    expect_error(ndcl_scan(stream, ndcl_new(&result), 0, a, 0, NULL), NDCL_ERROR_ARGUMENT,
                 "reduction 0");
    expect_error(ndcl_scan(stream, ndcl_new(&result), NDCL_MEAN, a, 0, NULL), NDCL_ERROR_ARGUMENT,
                 "mean has no scan");
    expect_error(ndcl_scan(stream, ndcl_new(&result), NDCL_SUM, a, 0, &no_such_type),
                 NDCL_ERROR_TYPE, "99");
    expect_error(ndcl_scan(stream, ndcl_transpose(a), NDCL_SUM, a, 0, NULL), NDCL_ERROR_SHAPE,
                 "(3, 2)");
    assert_int_equal(result.kind, NDCL_KIND_UNSET);
    expect_ok(ndcl_release(&a));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_view_scans_along_any_axis_into_any_view),
        cmocka_unit_test(flipped_views_scan_backwards),
        cmocka_unit_test(a_result_may_overlap_its_source),
        cmocka_unit_test(small_integers_widen_unless_a_type_is_asked_for),
        cmocka_unit_test(f16_accumulates_in_f32),
        with_small_cache(a_result_past_the_cache_is_whole_whether_or_not_its_rows_are_aligned),
        cmocka_unit_test(a_wrong_axis_operator_or_type_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
