#include "families/copy/plan.h"
#include "families/copy/problem.h"
#include "families/table.h"
#include "support/arrays/guarded.h"
#include "support/arrays/literals.h"
#include "support/devices/inside.h"
#include "support/devices/small_cache.h"
#include "support/devices/variants.h"
#include "support/dice.h"
#include "support/families/moves.h"
#include "support/families/reach.h"
#include "support/harness.h"

static void check_copy(specimen to, specimen from)
{
    launch_plan plan;
    plan_copy(&plan, &to.view.array, &from.view.array, traits_behind(to.memory.stream));
    note_plan(&plan, traits_behind(to.memory.stream));

    expect_ok(ndcl_copy(to.memory.stream, to.view.array, from.view.array));
    model_copy(&to, &from);
    expect_contents(&to.memory, SAME_BITS);
    expect_contents(&from.memory, SAME_BITS);
    free_specimen(&to);
    free_specimen(&from);
}

static void check_any_views(ndcl_stream *stream, ndcl_type type)
{
    const ndcl_shape shape = roll_shape();
    const specimen from = roll_specimen(stream, type, shape, MAY_REPEAT);
    check_copy(roll_specimen(stream, type, shape, WRITABLE), from);
}

SAMPLE_TEST(any_view_copies_to_any_view)
{
    check_random_moves(750, check_any_views);
}

// The commonest copy, which random stacks of views seldom give.
static void check_permutation(ndcl_stream *stream, ndcl_type type)
{
    specimen from = plain_specimen(stream, type, roll_shape());
    const int64_t rank = from.view.shape.rank;
    if (one_in(3)) take_step(&from.view, (view_step){STEP_FLIP, .axes = roll_axes(rank)});
    take_step(&from.view, (view_step){STEP_PERMUTE, .axes = roll_order(rank)});
    check_copy(plain_specimen(stream, type, from.view.shape), from);
}

TEST(a_permuted_array_copies_to_a_row_major_one)
{
    check_random_moves(750, check_permutation);
}

static void check_in_both_shapes(ndcl_type type, ndcl_shape shape, view_step step)
{
    for (EACH_VARIANT(variant)) {
        if (!is_tested(variant, ON_BOTH)) continue;
        begin_case(0);
        ndcl_stream *stream = variant_stream(variant);
        specimen from = plain_specimen(stream, type, shape);
        take_step(&from.view, step);
        check_copy(plain_specimen(stream, type, from.view.shape), from);
    }
}

static view_step permuting(ndcl_axes order)
{
    return (view_step){STEP_PERMUTE, .axes = order};
}

TEST(a_transpose_moves_all_of_an_axis_longer_than_2_to_the_20)
{
    check_in_both_shapes(NDCL_F32, NDCL_SHAPE((1 << 20) + 3, 2), permuting(NDCL_AXES(1, 0)));
    check_in_both_shapes(NDCL_F32, NDCL_SHAPE(2, (1 << 22) + 3), permuting(NDCL_AXES(1, 0)));
}

TEST(a_transpose_moves_more_than_65535_batches)
{
    check_in_both_shapes(NDCL_F32, NDCL_SHAPE(70001, 5, 9), permuting(NDCL_AXES(0, 2, 1)));
}

TEST(images_change_layout_at_every_width)
{
    static const ndcl_type types[] = {NDCL_U8, NDCL_F16, NDCL_F32, NDCL_F64, NDCL_C128};
    const view_step turn = {STEP_ROT90, .axes = NDCL_AXES(2, 3), .turns = 1};
    for (int i = 0; i < LENGTH_OF(types); i++) {
        check_in_both_shapes(types[i], NDCL_SHAPE(3, 64, 96, 3), permuting(NDCL_AXES(0, 3, 1, 2)));
        check_in_both_shapes(types[i], NDCL_SHAPE(3, 3, 64, 96), permuting(NDCL_AXES(0, 2, 3, 1)));
        check_in_both_shapes(types[i], NDCL_SHAPE(2, 3, 128, 256), turn);
        check_in_both_shapes(types[i], NDCL_SHAPE(4099, 3, 4, 4), turn);
    }
}

// Sides of a few boxes, in whole lines or not. The target may be part of a wider array.
static void check_large_transpose(ndcl_stream *stream, ndcl_type type)
{
    const int64_t per_line = LINE_BYTES / (int64_t)ndcl_type_size(type);
    const int64_t grain = one_in(2) ? per_line : 1;
    const int64_t rows =
        roll(grain > 1 ? 3 * per_line : 15 * per_line, 20 * per_line) / grain * grain;
    const int64_t columns = roll(3 * per_line, 8 * per_line);
    specimen from = plain_specimen(stream, type, NDCL_SHAPE(roll(1, 2), rows, columns));
    take_step(&from.view, (view_step){STEP_FLIP, .axes = roll_axes(3)});
    take_step(&from.view, permuting(one_in(2) ? NDCL_AXES(0, 2, 1) : NDCL_AXES(2, 0, 1)));

    ndcl_shape wider = from.view.shape;
    const int64_t margin = roll(0, 2) * grain;
    wider.length[2] += margin;
    specimen to = plain_specimen(stream, type, wider);
    take_step(&to.view, (view_step){STEP_SLICE, .axis = 2, .first = margin, .stride = 1,
                                    .start = margin, .stop = NDCL_OMIT, .shape = from.view.shape});
    check_copy(to, from);
}

TEST(matrices_of_many_lines_transpose_at_any_alignment)
{
    check_random_moves(50, check_large_transpose);
}

// Interleaved or in planes on either side, with any flips, and mostly aligned.
static specimen roll_images(ndcl_stream *stream, ndcl_type type, ndcl_shape shape)
{
    const int64_t *length = shape.length;
    const bool in_planes = one_in(3);
    specimen images = plain_specimen(
        stream, type, in_planes ? NDCL_SHAPE(length[2], length[0], length[1]) : shape);
    if (in_planes) take_step(&images.view, permuting(NDCL_AXES(1, 2, 0)));
    take_step(&images.view, (view_step){STEP_FLIP, .axes = roll_axes(3)});
    return images;
}

static void check_images(ndcl_stream *stream, ndcl_type type)
{
    const ndcl_shape shape = NDCL_SHAPE(roll(1, 9), roll(1, 30) * (one_in(8) ? 5 : 16), roll(2, 4));
    const specimen from = roll_images(stream, type, shape);
    check_copy(roll_images(stream, type, shape), from);
}

TEST(channels_move_between_pixels_and_planes_mirrored_or_not)
{
    check_random_moves(300, check_images);
}

// It must run after the four tests of random cases.
TEST(those_random_cases_reach_every_strategy_and_kernel)
{
    for (int i = 0; i < gpu_copy_strategy_count; i++)
        expect_strategy_reached(SHAPE_GPU, gpu_copy_strategies[i].name);
    for (int i = 0; i < cpu_copy_strategy_count; i++)
        expect_strategy_reached(SHAPE_CPU, cpu_copy_strategies[i].name);
    expect_every_gathering_reached();
    expect_every_kernel_reached(&copy_family);
}

// A CPU writes these with streaming stores, which fault if they are not aligned.
TEST(transposes_past_the_cache_have_whole_or_ragged_rows)
{
    check_in_both_shapes(NDCL_C128, NDCL_SHAPE(1500, 1401), permuting(NDCL_AXES(1, 0)));
    check_in_both_shapes(NDCL_C128, NDCL_SHAPE(1401, 1500), permuting(NDCL_AXES(1, 0)));
}

TEST(a_stack_of_views_becomes_a_new_row_major_array_in_one_launch)
{
    ndcl_stream *stream = variant_stream(NATIVE_KERNELS);
    ndcl_array a = array_of(stream, NDCL_I32, NDCL_SHAPE(2, 3), VALUES(51, 2, 69, 95, 17, 48));
    const ndcl_array view = ndcl_rot90(ndcl_flip(ndcl_transpose(a), NDCL_AXES(0)), 2, 0, 1);

    ndcl_array clockwise = {0};
    const uint64_t before = count_launches(NATIVE_KERNELS);
    expect_ok(ndcl_copy(stream, ndcl_new(&clockwise), view));
    assert_int_equal(count_launches(NATIVE_KERNELS) - before, 1);
    expect_shape(clockwise, NDCL_SHAPE(3, 2));
    expect_values(stream, ndcl_reshape(clockwise, NDCL_SHAPE(6)), VALUES(95, 51, 17, 2, 48, 69));
    expect_ok(ndcl_release(&clockwise));
    expect_ok(ndcl_release(&a));
}

TEST(an_empty_view_copies_to_an_empty_array_of_its_shape)
{
    ndcl_stream *stream = variant_stream(NATIVE_KERNELS);
    ndcl_array empty = array_filled(stream, NDCL_F32, NDCL_SHAPE(3, 2, 0, 2), 0), copy = {0};
    for (int axis = 0; axis < 4; axis++) {
        expect_ok(ndcl_copy(stream, ndcl_new(&copy), ndcl_flip(empty, NDCL_AXES(axis))));
        expect_shape(copy, NDCL_SHAPE(3, 2, 0, 2));
        expect_ok(ndcl_release(&copy));
    }
    expect_ok(ndcl_release(&empty));
}

TEST(a_source_is_broadcast_as_in_an_assignment)
{
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    ndcl_array matrix = array_filled(s, NDCL_F32, NDCL_SHAPE(2, 3), 0);
    ndcl_array row = array_counting(s, NDCL_F32, NDCL_SHAPE(1, 1, 1, 3), 1);
    ndcl_array column = array_counting(s, NDCL_U8, NDCL_SHAPE(2, 1), 7);
    const uint64_t before = count_launches(NATIVE_KERNELS);
    expect_ok(ndcl_copy(s, matrix, column));
    expect_values(s, matrix, VALUES(7, 7, 7, 8, 8, 8));
    expect_ok(ndcl_copy(s, matrix, row));
    expect_values(s, matrix, VALUES(1, 2, 3, 1, 2, 3));
    assert_int_equal(count_launches(NATIVE_KERNELS) - before, 2);

    expect_ok(ndcl_copy(s, matrix, ndcl_flip(ndcl_select(matrix, 0, 0), NDCL_AXES(0))));
    expect_ok(ndcl_copy(s, ndcl_slice(matrix, 0, 0, 0, 1), row));
    expect_error(ndcl_copy(s, row, column), NDCL_ERROR_SHAPE,
                 "shape (2, 1) does not broadcast to the destination's, (1, 1, 1, 3)");
    expect_values(s, matrix, VALUES(3, 2, 1, 3, 2, 1));
    expect_ok(ndcl_release(&column));
    expect_ok(ndcl_release(&row));
    expect_ok(ndcl_release(&matrix));
}

TEST(a_column_fills_short_and_long_rows_past_the_cache)
{
    static const ndcl_type types[] = {NDCL_U8, NDCL_F32, NDCL_C128};
    static const int64_t lengths[] = {3, 16, 77, 9001};
    for (int i = 0; i < LENGTH_OF(types); i++) {
        for (int j = 0; j < LENGTH_OF(lengths); j++)
            check_in_both_shapes(
                types[i], NDCL_SHAPE(5, 1),
                (view_step){STEP_BROADCAST, .shape = NDCL_SHAPE(2, 5, lengths[j])});
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_view_copies_to_any_view),
        cmocka_unit_test(a_permuted_array_copies_to_a_row_major_one),
        cmocka_unit_test(matrices_of_many_lines_transpose_at_any_alignment),
        cmocka_unit_test(channels_move_between_pixels_and_planes_mirrored_or_not),
        cmocka_unit_test(those_random_cases_reach_every_strategy_and_kernel),
        cmocka_unit_test(a_transpose_moves_all_of_an_axis_longer_than_2_to_the_20),
        cmocka_unit_test(a_transpose_moves_more_than_65535_batches),
        with_small_cache(transposes_past_the_cache_have_whole_or_ragged_rows),
        cmocka_unit_test(images_change_layout_at_every_width),
        cmocka_unit_test(a_stack_of_views_becomes_a_new_row_major_array_in_one_launch),
        cmocka_unit_test(an_empty_view_copies_to_an_empty_array_of_its_shape),
        cmocka_unit_test(a_source_is_broadcast_as_in_an_assignment),
        with_small_cache(a_column_fills_short_and_long_rows_past_the_cache),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
