#include "support/arrays/guarded.h"
#include "support/arrays/literals.h"
#include "support/devices/variants.h"
#include "support/dice.h"
#include "support/harness.h"

#include <inttypes.h>
#include <stdlib.h>

static void model_roll(modelled_view *view, int axis, int64_t shift)
{
    if (axis < 0) axis += (int)view->shape.rank;
    const int64_t length = view->shape.length[axis];
    int64_t inner = 1;
    for (int later = axis + 1; later < view->shape.rank; later++)
        inner *= view->shape.length[later];

    int64_t *rolled = allocate_items(view->count, sizeof *rolled);
    for (int64_t i = 0; i < view->count; i++) {
        const int64_t from = i / inner % length, to = (from + shift % length + length) % length;
        rolled[i + (to - from) * inner] = view->place[i];
    }
    free(view->place);
    view->place = rolled;
}

TEST(any_view_is_rolled_into_any_other_or_into_itself)
{
    for (int seed = 0; seed < case_count(300); seed++) {
        begin_case(seed);
        ndcl_stream *stream = variant_stream(NATIVE_KERNELS);
        const ndcl_shape shape = roll_shape();
        const bool in_place = one_in(3);
        specimen target = roll_specimen(stream, NDCL_F32, shape, WRITABLE);
        specimen source = in_place ? (specimen){target.memory, model_again(&target.view)}
                                   : roll_specimen(stream, NDCL_F32, shape, MAY_REPEAT);

        ndcl_axes axes = {.count = shape.rank ? (int)roll(0, 4) : 0};
        int64_t shifts[NDCL_MAX_RANK];
        for (int i = 0; i < axes.count; i++) {
            const int axis = roll_axis(shape.rank);
            axes.axis[i] = one_in(2) ? axis : axis - (int)shape.rank;
            shifts[i] = one_in(3) ? shape.length[axis] / 2 : roll(-1000, 1000);
            tell(" roll %d by %" PRId64, axes.axis[i], shifts[i]);
            model_roll(&source.view, axes.axis[i], shifts[i]);
        }
        expect_ok(ndcl_roll(stream, target.view.array, source.view.array, axes, shifts));
        model_copy(&target, &source);
        expect_contents(&target.memory, SAME_BITS);

        free_model(&source.view);
        if (!in_place) free_guarded(&source.memory);
        free_specimen(&target);
    }
}

TEST(elements_move_forwards_as_in_numpy)
{
    ndcl_stream *stream = variant_stream(NATIVE_KERNELS);
    ndcl_array a = array_counting(stream, NDCL_I32, NDCL_SHAPE(2, 5), 0), rolled = {0};
    expect_ok(ndcl_roll(stream, ndcl_new(&rolled), a, NDCL_ALL_AXES, (int64_t[]){1, 2}));
    expect_values(stream, rolled, VALUES(8, 9, 5, 6, 7, 3, 4, 0, 1, 2));

    // The two add up to -1.
    expect_ok(ndcl_roll(stream, rolled, a, NDCL_AXES(1, -1), (int64_t[]){INT64_MIN, INT64_MAX}));
    expect_values(stream, rolled, VALUES(1, 2, 3, 4, 0, 6, 7, 8, 9, 5));
    expect_ok(ndcl_release(&a));
    expect_ok(ndcl_release(&rolled));
}

TEST(shifts_by_half_are_one_launch_in_place)
{
    ndcl_stream *stream = variant_stream(NATIVE_KERNELS);
    ndcl_array a = array_counting(stream, NDCL_I32, NDCL_SHAPE(2, 4), 0);
    const uint64_t launches = count_launches(NATIVE_KERNELS);
    expect_ok(ndcl_roll(stream, a, a, NDCL_ALL_AXES, (int64_t[]){1, 2}));
    assert_int_equal(count_launches(NATIVE_KERNELS) - launches, 1);
    expect_values(stream, a, VALUES(6, 7, 4, 5, 2, 3, 0, 1));
    expect_ok(ndcl_release(&a));
}

TEST(a_bad_axis_or_a_missing_shift_is_refused)
{
    ndcl_stream *stream = variant_stream(NATIVE_KERNELS);
    ndcl_array a = array_counting(stream, NDCL_I32, NDCL_SHAPE(3), 0);
    const int64_t shifts[] = {1, 1};
    expect_error(ndcl_roll(stream, a, a, NDCL_AXES(0, 1), shifts), NDCL_ERROR_AXIS,
                 "ndcl_roll: axis 1 is out of range for shape (3,)");
    expect_error(ndcl_roll(stream, a, a, (ndcl_axes){.count = 17}, shifts), NDCL_ERROR_AXIS, "17");
    expect_error(ndcl_roll(stream, a, a, NDCL_AXES(0), NULL), NDCL_ERROR_ARGUMENT,
                 "shifts is null");
    expect_ok(ndcl_roll(stream, a, a, NDCL_NO_AXES, NULL));
    expect_values(stream, a, VALUES(0, 1, 2));
    expect_ok(ndcl_release(&a));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_view_is_rolled_into_any_other_or_into_itself),
        cmocka_unit_test(elements_move_forwards_as_in_numpy),
        cmocka_unit_test(shifts_by_half_are_one_launch_in_place),
        cmocka_unit_test(a_bad_axis_or_a_missing_shift_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
