// Views of host arrays, read through the formula in ndcl.h.
#include "support/arrays/literals.h"
#include "support/arrays/recipes.h"
#include "support/dice.h"
#include "support/harness.h"

#include <inttypes.h>

static const double counting[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11,
                                  12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23};
#define COUNTING(...) ndcl_host(counting, NDCL_F64, NDCL_SHAPE(__VA_ARGS__))

static int64_t place_of(const ndcl_array *view, int64_t index)
{
    int64_t place = view->offset;
    for (int axis = view->rank - 1; axis >= 0; axis--) {
        place += index % view->shape[axis] * view->strides[axis];
        index /= view->shape[axis];
    }
    return place;
}

static void expect_view(ndcl_array view, ndcl_shape shape, value_list values)
{
    expect_shape(view, shape);
    assert_int_equal(ndcl_count(view), values.count);
    for (int64_t i = 0; i < values.count; i++) {
        const double found = ((const double *)view.payload.host)[place_of(&view, i)];
        if (found != values.items[i])
            fail_case("element %" PRId64 " is %g, not %g", i, found, values.items[i]);
    }
}

static void expect_as_modelled(const modelled_view *view)
{
    for (int64_t i = 0; i < view->count; i++)
        if (place_of(&view->array, i) != view->place[i])
            fail_case("element %" PRId64 " is not at %" PRId64, i, view->place[i]);
}

// No element is read, so one byte stands for memory of any size.
static modelled_view roll_view(ndcl_shape shape)
{
    const view_recipe recipe = roll_recipe(shape, MAY_REPEAT);
    return follow_recipe(&recipe, ndcl_host("", NDCL_U8, NDCL_SHAPE(recipe_capacity(&recipe))));
}

static ndcl_shape roll_small_shape(void)
{
    ndcl_shape shape = roll_shape();
    while (shape_count(shape) > 2000)
        shape = roll_shape();
    return shape;
}

TEST(random_stacks_of_views_agree_with_the_model)
{
    for (int seed = 0; seed < 10000; seed++) {
        begin_case(seed);
        modelled_view view = roll_view(roll_small_shape());
        expect_as_modelled(&view);
        free_model(&view);
    }
}

static ndcl_shape roll_factors(int64_t count)
{
    ndcl_shape shape = {.rank = roll(1, 5)};
    for (int axis = 1; axis < shape.rank; axis++) {
        int64_t factor = roll(1, 6);
        while (count % factor)
            factor--;
        shape.length[axis] = factor;
        count /= factor;
    }
    shape.length[0] = count;
    return shape;
}

// Whether one stride for each axis of `shape` would reach the view's places in their order.
static bool has_strides(const modelled_view *view, ndcl_shape shape)
{
    modelled_view guess = *view;
    guess.array = (ndcl_array){.rank = (int32_t)shape.rank, .offset = view->place[0]};
    for (int64_t axis = shape.rank - 1, block = 1; axis >= 0; block *= shape.length[axis--]) {
        guess.array.shape[axis] = shape.length[axis];
        if (shape.length[axis] > 1) guess.array.strides[axis] = view->place[block] - view->place[0];
    }
    for (int64_t i = 0; i < view->count; i++)
        if (place_of(&guess.array, i) != view->place[i]) return false;
    return true;
}

TEST(a_reshape_is_a_view_exactly_when_strides_can_describe_it)
{
    int made = 0, refused = 0;
    for (int seed = 0; seed < 5000; seed++) {
        begin_case(seed);
        modelled_view view = roll_view(roll_factors(12 * roll(1, 12)));
        const ndcl_shape shape = roll_factors(view.count);
        if (has_strides(&view, shape)) {
            take_step(&view, (view_step){STEP_RESHAPE, .shape = shape});
            expect_as_modelled(&view);
            made++;
        } else {
            tell_shape(shape);
            expect_error(ndcl_check(ndcl_reshape(view.array, shape)), NDCL_ERROR_SHAPE, "copy");
            refused++;
        }
        free_model(&view);
    }
    assert_true(made > 500 && refused > 500);
}

TEST(flip_reverses_each_row)
{
    expect_view(ndcl_flip(COUNTING(2, 3), NDCL_AXES(1)), NDCL_SHAPE(2, 3),
                VALUES(2, 1, 0, 5, 4, 3));
}

TEST(no_axes_and_all_axes_differ)
{
    expect_view(ndcl_flip(COUNTING(2, 2), NDCL_NO_AXES), NDCL_SHAPE(2, 2), VALUES(0, 1, 2, 3));
    expect_view(ndcl_flip(COUNTING(2, 2), NDCL_ALL_AXES), NDCL_SHAPE(2, 2), VALUES(3, 2, 1, 0));
}

TEST(an_empty_array_flips_to_an_empty_array)
{
    const ndcl_shape shape = NDCL_SHAPE(3, 2, 0, 2);
    const ndcl_array empty = ndcl_host(NULL, NDCL_F32, shape);
    expect_shape(ndcl_flip(empty, NDCL_NO_AXES), shape);
    expect_shape(ndcl_flip(empty, NDCL_ALL_AXES), shape);
    for (int axis = 0; axis < 4; axis++)
        expect_shape(ndcl_flip(empty, NDCL_AXES(axis)), shape);
}

TEST(rot90_turns_as_numpy_does_for_any_count_and_spelling)
{
    const double data[] = {51, 2, 69, 95, 17, 48};
    const ndcl_array matrix = ndcl_host(data, NDCL_F64, NDCL_SHAPE(2, 3));
    const value_list turned[] = {VALUES(51, 2, 69, 95, 17, 48), VALUES(69, 48, 2, 17, 51, 95),
                                 VALUES(48, 17, 95, 69, 2, 51), VALUES(95, 51, 17, 2, 48, 69)};
    for (int turns = -5; turns <= 5; turns++) {
        const ndcl_shape shape = turns % 2 ? NDCL_SHAPE(3, 2) : NDCL_SHAPE(2, 3);
        expect_view(ndcl_rot90(matrix, turns, 0, 1), shape, turned[(turns + 8) % 4]);
        expect_view(ndcl_rot90(matrix, turns, -2, -1), shape, turned[(turns + 8) % 4]);
        expect_view(ndcl_rot90(matrix, -turns, 1, 0), shape, turned[(turns + 8) % 4]);
    }
    expect_view(ndcl_rot90(matrix, INT32_MIN, 0, 1), NDCL_SHAPE(2, 3), turned[0]);
}

TEST(rot90_treats_other_axes_as_a_batch)
{
    expect_view(ndcl_rot90(COUNTING(2, 2, 2), 1, 1, 2), NDCL_SHAPE(2, 2, 2),
                VALUES(1, 3, 0, 2, 5, 7, 4, 6));
}

TEST(a_permutation_is_not_mistaken_for_its_inverse)
{
    const ndcl_array permuted = ndcl_permute(COUNTING(2, 3, 4), NDCL_AXES(1, -1, 0));
    expect_shape(permuted, NDCL_SHAPE(3, 4, 2));
    expect_view(ndcl_select(permuted, 0, 0), NDCL_SHAPE(4, 2), VALUES(0, 12, 1, 13, 2, 14, 3, 15));
}

TEST(slices_take_extreme_bounds_and_steps_as_python_does)
{
    const ndcl_array row = COUNTING(5);
    expect_view(ndcl_slice(row, -1, -INT64_MAX, INT64_MAX, 2), NDCL_SHAPE(3), VALUES(0, 2, 4));
    expect_view(ndcl_slice(row, 0, INT64_MAX, -INT64_MAX, -3), NDCL_SHAPE(2), VALUES(4, 1));
    expect_view(ndcl_slice(row, 0, 1, NDCL_OMIT, INT64_MAX), NDCL_SHAPE(1), VALUES(1));
    expect_view(ndcl_slice(row, 0, NDCL_OMIT, NDCL_OMIT, -INT64_MAX), NDCL_SHAPE(1), VALUES(4));
    expect_view(ndcl_slice(row, 0, 3, NDCL_OMIT, NDCL_OMIT), NDCL_SHAPE(2), VALUES(3, 4));
    expect_view(ndcl_slice(COUNTING(2, 2), 0, 1, 2, INT64_MAX), NDCL_SHAPE(1, 2), VALUES(2, 3));
    expect_shape(ndcl_slice(row, 0, 4, -1, -1), NDCL_SHAPE(0));
    expect_shape(ndcl_slice(row, 0, 3, 1, 1), NDCL_SHAPE(0));
}

TEST(reshape_infers_one_length)
{
    expect_shape(ndcl_reshape(COUNTING(2, 3, 4), NDCL_SHAPE(4, -1)), NDCL_SHAPE(4, 6));
    expect_shape(ndcl_reshape(COUNTING(2, 0), NDCL_SHAPE(-1, 5)), NDCL_SHAPE(0, 5));
    expect_view(ndcl_reshape(COUNTING(1, 1), NDCL_RANK_0), NDCL_RANK_0, VALUES(0));
}

TEST(host_memory_may_be_column_major_or_strided)
{
    expect_view(ndcl_host_column_major(counting, NDCL_F64, NDCL_SHAPE(2, 3)), NDCL_SHAPE(2, 3),
                VALUES(0, 2, 4, 1, 3, 5));
    expect_view(ndcl_host_strided(counting + 10, NDCL_F64, NDCL_SHAPE(2, 2), (int64_t[]){-7, 2}),
                NDCL_SHAPE(2, 2), VALUES(10, 12, 3, 5));
}

TEST(lengths_and_offsets_have_64_bits)
{
    const int64_t side = INT64_C(1) << 20;
    const ndcl_array flipped = ndcl_flip(COUNTING(side, side), NDCL_ALL_AXES);
    assert_int_equal(ndcl_count(flipped), side * side);
    assert_int_equal(place_of(&flipped, 1), side * side - 2);
}

TEST(moveaxis_keeps_the_other_axes_in_order)
{
    const ndcl_array a = COUNTING(1, 2, 3, 4);
    expect_shape(ndcl_moveaxis(a, NDCL_AXES(0), NDCL_AXES(-1)), NDCL_SHAPE(2, 3, 4, 1));
    expect_shape(ndcl_moveaxis(a, NDCL_AXES(-1, 0), NDCL_AXES(1, 2)), NDCL_SHAPE(2, 4, 1, 3));
    expect_view(ndcl_moveaxis(COUNTING(2, 2, 2), NDCL_AXES(2), NDCL_AXES(0)), NDCL_SHAPE(2, 2, 2),
                VALUES(0, 2, 4, 6, 1, 3, 5, 7));
}

TEST(several_axes_are_sliced_at_once)
{
    const ndcl_array a = COUNTING(3, 4, 2);
    expect_view(NDCL_SLICE(a, NDCL_SPAN(1, -1), ndcl_make_span(NDCL_OMIT, NDCL_OMIT, -2)),
                NDCL_SHAPE(1, 2, 2), VALUES(14, 15, 10, 11));
    expect_view(NDCL_SLICE(a, NDCL_WHOLE, NDCL_SPAN(3, 99), NDCL_SPAN(NDCL_OMIT, 1)),
                NDCL_SHAPE(3, 1, 1), VALUES(6, 14, 22));
    expect_shape(ndcl_slice_spans(a, 0, NULL), NDCL_SHAPE(3, 4, 2));
}

TEST(axes_of_length_one_come_and_go)
{
    const ndcl_array grown = ndcl_expand_dims(ndcl_transpose(COUNTING(2, 3)), NDCL_AXES(-1, 0, 2));
    expect_view(grown, NDCL_SHAPE(1, 3, 1, 2, 1), VALUES(0, 3, 1, 4, 2, 5));
    expect_view(ndcl_squeeze(grown, NDCL_AXES(-3)), NDCL_SHAPE(1, 3, 2, 1),
                VALUES(0, 3, 1, 4, 2, 5));
    expect_view(ndcl_squeeze(grown, NDCL_ALL_AXES), NDCL_SHAPE(3, 2), VALUES(0, 3, 1, 4, 2, 5));
    expect_view(ndcl_squeeze(COUNTING(1, 1), NDCL_ALL_AXES), NDCL_RANK_0, VALUES(0));
    assert_memory_equal(ndcl_expand_dims(COUNTING(2, 3), NDCL_AXES(0, 2, 4)).strides,
                        COUNTING(1, 2, 1, 3, 1).strides, 5 * sizeof(int64_t));
}

TEST(a_diagonal_takes_any_offset_and_plane)
{
    const ndcl_array a = COUNTING(3, 4);
    expect_view(ndcl_diagonal(a, 0, 0, 1), NDCL_SHAPE(3), VALUES(0, 5, 10));
    expect_view(ndcl_diagonal(a, 2, 0, 1), NDCL_SHAPE(2), VALUES(2, 7));
    expect_view(ndcl_diagonal(a, -2, 0, 1), NDCL_SHAPE(1), VALUES(8));
    expect_view(ndcl_diagonal(a, 1, -1, 0), NDCL_SHAPE(2), VALUES(4, 9));
    expect_view(ndcl_diagonal(COUNTING(2, 3, 4), 1, 0, 2), NDCL_SHAPE(3, 2),
                VALUES(1, 14, 5, 18, 9, 22));
    expect_shape(ndcl_diagonal(a, INT64_MIN, 0, 1), NDCL_SHAPE(0));
    expect_shape(ndcl_diagonal(a, INT64_MAX, 0, 1), NDCL_SHAPE(0));
}

TEST(windows_slide_along_any_axes)
{
    const ndcl_array a = COUNTING(2, 3);
    expect_view(ndcl_sliding_windows(a, NDCL_SHAPE(2), NDCL_AXES(-1)), NDCL_SHAPE(2, 2, 2),
                VALUES(0, 1, 1, 2, 3, 4, 4, 5));
    expect_view(ndcl_sliding_windows(a, NDCL_SHAPE(2, 2), NDCL_ALL_AXES), NDCL_SHAPE(1, 2, 2, 2),
                VALUES(0, 1, 3, 4, 1, 2, 4, 5));
    expect_view(ndcl_sliding_windows(COUNTING(4), NDCL_SHAPE(2, 2), NDCL_AXES(0, 0)),
                NDCL_SHAPE(2, 2, 2), VALUES(0, 1, 1, 2, 1, 2, 2, 3));
    expect_shape(ndcl_sliding_windows(a, NDCL_SHAPE(0), NDCL_AXES(1)), NDCL_SHAPE(2, 4, 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_stacks_of_views_agree_with_the_model),
        cmocka_unit_test(a_reshape_is_a_view_exactly_when_strides_can_describe_it),
        cmocka_unit_test(flip_reverses_each_row),
        cmocka_unit_test(no_axes_and_all_axes_differ),
        cmocka_unit_test(an_empty_array_flips_to_an_empty_array),
        cmocka_unit_test(rot90_turns_as_numpy_does_for_any_count_and_spelling),
        cmocka_unit_test(rot90_treats_other_axes_as_a_batch),
        cmocka_unit_test(a_permutation_is_not_mistaken_for_its_inverse),
        cmocka_unit_test(slices_take_extreme_bounds_and_steps_as_python_does),
        cmocka_unit_test(reshape_infers_one_length),
        cmocka_unit_test(host_memory_may_be_column_major_or_strided),
        cmocka_unit_test(lengths_and_offsets_have_64_bits),
        cmocka_unit_test(moveaxis_keeps_the_other_axes_in_order),
        cmocka_unit_test(several_axes_are_sliced_at_once),
        cmocka_unit_test(axes_of_length_one_come_and_go),
        cmocka_unit_test(a_diagonal_takes_any_offset_and_plane),
        cmocka_unit_test(windows_slide_along_any_axes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
