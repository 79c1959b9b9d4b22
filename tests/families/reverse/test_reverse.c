#include "families/reverse/plan.h"
#include "families/table.h"
#include "support/arrays/guarded.h"
#include "support/arrays/literals.h"
#include "support/devices/inside.h"
#include "support/devices/variants.h"
#include "support/dice.h"
#include "support/families/moves.h"
#include "support/families/reach.h"
#include "support/harness.h"

static void check_reverse(ndcl_stream *stream, ndcl_type type)
{
    const ndcl_shape shape = roll_shape();
    specimen array = any_specimen(stream, type, shape, WRITABLE);
    const ndcl_axes axes = roll_axes(shape.rank);
    specimen flipped = {array.memory, model_again(&array.view)};
    take_step(&flipped.view, (view_step){STEP_FLIP, .axes = axes});

    launch_plan plan;
    plan_reverse(&plan, &array.view.array, &flipped.view.array, traits_behind(stream));
    note_plan(&plan, traits_behind(stream));

    expect_ok(ndcl_reverse(stream, array.view.array, axes));
    model_copy(&array, &flipped);
    expect_contents(&array.memory, SAME_BITS);
    free_model(&flipped.view);
    free_specimen(&array);
}

SAMPLE_TEST(any_view_reverses_along_any_axes)
{
    check_random_moves(750, check_reverse);
    expect_every_kernel_reached(&reverse_family);
}

static void expect_reversed(ndcl_shape shape, bool transposed, ndcl_axes axes, value_list values)
{
    for (EACH_VARIANT(variant)) {
        clear_story();
        ndcl_stream *stream = variant_stream(variant);
        ndcl_array a = array_counting(stream, NDCL_F32, shape, 0);
        expect_ok(ndcl_reverse(stream, transposed ? ndcl_transpose(a) : a, axes));
        expect_values(stream, a, values);
        expect_ok(ndcl_release(&a));
    }
}

TEST(the_middle_of_an_odd_length_stays)
{
    expect_reversed(NDCL_SHAPE(5), false, NDCL_AXES(0), VALUES(4, 3, 2, 1, 0));
}

TEST(a_length_of_one_or_no_axes_changes_nothing)
{
    expect_reversed(NDCL_SHAPE(1, 3), false, NDCL_AXES(0), VALUES(0, 1, 2));
    expect_reversed(NDCL_SHAPE(1, 3), false, NDCL_NO_AXES, VALUES(0, 1, 2));
}

TEST(the_middle_row_reverses_too_when_two_axes_do)
{
    expect_reversed(NDCL_SHAPE(3, 3), false, NDCL_AXES(0, 1), VALUES(8, 7, 6, 5, 4, 3, 2, 1, 0));
    expect_reversed(NDCL_SHAPE(3, 2, 2), false, NDCL_AXES(0, 2),
                    VALUES(9, 8, 11, 10, 5, 4, 7, 6, 1, 0, 3, 2));
}

TEST(reverse_through_a_transposed_view_moves_the_parent)
{
    expect_reversed(NDCL_SHAPE(2, 3), true, NDCL_AXES(1), VALUES(3, 4, 5, 0, 1, 2));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_view_reverses_along_any_axes),
        cmocka_unit_test(the_middle_of_an_odd_length_stays),
        cmocka_unit_test(a_length_of_one_or_no_axes_changes_nothing),
        cmocka_unit_test(the_middle_row_reverses_too_when_two_axes_do),
        cmocka_unit_test(reverse_through_a_transposed_view_moves_the_parent),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
