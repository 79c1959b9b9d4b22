// Views that cannot be made.
#include "support/harness.h"

static const float data[48];
#define HOST(...) ndcl_host(data, NDCL_F32, NDCL_SHAPE(__VA_ARGS__))
#define expect_fault(view, status, words) expect_error(ndcl_check(view), status, words)

TEST(an_axis_out_of_range_is_named_with_the_shape)
{
    const ndcl_array a = HOST(4, 4, 3);
    const char *const words = "axis 3 is out of range for shape (4, 4, 3)";
    expect_fault(ndcl_flip(a, NDCL_AXES(3)), NDCL_ERROR_AXIS, words);
    expect_fault(ndcl_permute(a, NDCL_AXES(0, 1, 3)), NDCL_ERROR_AXIS, words);
    expect_fault(ndcl_rot90(a, 0, 0, 3), NDCL_ERROR_AXIS, words);
    expect_fault(ndcl_slice(a, 3, 0, 1, 1), NDCL_ERROR_AXIS, words);
    expect_fault(ndcl_select(a, 3, 0), NDCL_ERROR_AXIS, words);
    expect_fault(ndcl_flip(a, NDCL_AXES(-4)), NDCL_ERROR_AXIS, "-4");
    expect_fault(ndcl_flip(a, NDCL_AXES(INT32_MIN)), NDCL_ERROR_AXIS, "-2147483648");
    expect_fault(ndcl_select(ndcl_host(data, NDCL_F32, NDCL_RANK_0), 0, 0), NDCL_ERROR_AXIS, "()");
}

TEST(a_repeated_axis_is_refused_in_either_spelling)
{
    const ndcl_array a = HOST(4, 4, 3);
    expect_fault(ndcl_flip(a, NDCL_AXES(2, -1)), NDCL_ERROR_AXIS, "repeated");
    expect_fault(ndcl_permute(a, NDCL_AXES(0, 1, 1)), NDCL_ERROR_AXIS, "repeated");
    for (int turns = 0; turns < 4; turns++) {
        expect_fault(ndcl_rot90(a, turns, 1, 1), NDCL_ERROR_AXIS, "repeated");
        expect_fault(ndcl_rot90(a, turns, 0, -3), NDCL_ERROR_AXIS, "repeated");
    }
}

TEST(a_permutation_needs_every_axis)
{
    expect_fault(ndcl_permute(HOST(4, 4, 3), NDCL_AXES(1, 0)), NDCL_ERROR_AXIS, "3 axes");
}

TEST(a_bad_index_or_step_is_refused)
{
    expect_fault(ndcl_select(HOST(4, 3), 1, 3), NDCL_ERROR_SHAPE, "index 3");
    expect_fault(ndcl_select(HOST(4, 3), 1, -4), NDCL_ERROR_SHAPE, "index -4");
    expect_fault(ndcl_select(HOST(4, 3), 1, INT64_MIN), NDCL_ERROR_SHAPE, "index");
    expect_fault(ndcl_select(HOST(0), 0, 0), NDCL_ERROR_SHAPE, "index 0");
    expect_fault(ndcl_slice(HOST(4), 0, 0, 4, 0), NDCL_ERROR_ARGUMENT, "step");
}

TEST(shapes_that_disagree_are_both_named)
{
    expect_fault(ndcl_broadcast(HOST(4, 3), NDCL_SHAPE(4, 6)), NDCL_ERROR_SHAPE,
                 "(4, 3) to (4, 6)");
    expect_fault(ndcl_broadcast(HOST(1, 3), NDCL_SHAPE(3)), NDCL_ERROR_SHAPE, "(1, 3)");
    expect_fault(ndcl_reshape(HOST(4, 3), NDCL_SHAPE(5, -1)), NDCL_ERROR_SHAPE,
                 "(4, 3) to (5, -1)");
    expect_fault(ndcl_reshape(HOST(4, 3), NDCL_SHAPE(-1, -1)), NDCL_ERROR_SHAPE, "(-1, -1)");
    expect_fault(ndcl_reshape(HOST(4, 3), NDCL_SHAPE(-4, -3)), NDCL_ERROR_SHAPE, "(-4, -3)");
    expect_fault(ndcl_reshape(HOST(0, 3), NDCL_SHAPE(0, -1)), NDCL_ERROR_SHAPE, "(0, -1)");
}

TEST(sizes_that_overflow_are_refused)
{
    const int64_t huge = INT64_C(1) << 32;
    expect_fault(HOST(huge, huge), NDCL_ERROR_SHAPE, "overflow");
    expect_fault(HOST(INT64_MAX / 2), NDCL_ERROR_SHAPE, "overflow"); // Only its bytes do.
    expect_fault(ndcl_broadcast(HOST(1), NDCL_SHAPE(huge, huge)), NDCL_ERROR_SHAPE, "overflow");
    // This count would wrap to 0, and so match.
    expect_fault(ndcl_reshape(HOST(0), NDCL_SHAPE(huge, huge)), NDCL_ERROR_SHAPE, "cannot reshape");
    expect_fault(ndcl_host_strided(data, NDCL_F32, NDCL_SHAPE(3), (int64_t[]){INT64_MAX}),
                 NDCL_ERROR_SHAPE, "overflow");
    expect_fault(ndcl_host_strided(data, NDCL_F32, NDCL_SHAPE(2), (int64_t[]){INT64_MIN}),
                 NDCL_ERROR_SHAPE, "overflow");
}

TEST(a_rank_past_the_limit_is_refused_by_the_call_that_receives_it)
{
    const ndcl_shape shape = NDCL_SHAPE(1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1);
    const ndcl_axes axes = NDCL_AXES(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16);
    expect_fault(ndcl_host(data, NDCL_F32, shape), NDCL_ERROR_SHAPE, "17");
    expect_fault(ndcl_reshape(HOST(1), shape), NDCL_ERROR_SHAPE, "17");
    expect_fault(ndcl_broadcast(HOST(1), shape), NDCL_ERROR_SHAPE, "17");
    expect_fault(ndcl_flip(HOST(1), axes), NDCL_ERROR_AXIS, "17");
    expect_fault(ndcl_permute(HOST(1), axes), NDCL_ERROR_AXIS, "17");
}

TEST(unsound_host_arrays_are_refused)
{
    expect_fault(HOST(2, -1), NDCL_ERROR_SHAPE, "negative");
    expect_fault(ndcl_host(NULL, NDCL_F32, NDCL_SHAPE(2)), NDCL_ERROR_ARGUMENT, "null");
    expect_fault(ndcl_host(data, (ndcl_type)99, NDCL_SHAPE(2)), NDCL_ERROR_TYPE, "99");
    expect_fault(ndcl_host_strided(data, NDCL_F32, NDCL_SHAPE(2), NULL), NDCL_ERROR_ARGUMENT,
                 "null");
}

TEST(a_view_needs_an_array)
{
    ndcl_array unset = {0};
    expect_fault(ndcl_transpose(unset), NDCL_ERROR_ARGUMENT, "unset");
    expect_fault(ndcl_transpose(ndcl_new(&unset)), NDCL_ERROR_ARGUMENT,
                 "a view needs a device or host array");
    assert_int_equal(ndcl_count(unset), -1);
}

TEST(every_view_passes_the_first_fault_on)
{
    ndcl_array view = ndcl_flip(HOST(4, 3), NDCL_AXES(7));
    view = ndcl_rot90(ndcl_transpose(ndcl_permute(view, NDCL_AXES(1, 0))), 1, 0, 0);
    view = ndcl_select(ndcl_slice(ndcl_flip(view, NDCL_ALL_AXES), 0, 0, 1, 0), 9, 9);
    view = ndcl_reshape(ndcl_broadcast(view, NDCL_SHAPE(2)), NDCL_SHAPE(-1));
    view = ndcl_squeeze(ndcl_expand_dims(view, NDCL_ALL_AXES), NDCL_AXES(9));
    view = ndcl_diagonal(ndcl_moveaxis(view, NDCL_AXES(0), NDCL_NO_AXES), 0, 0, 0);
    view = ndcl_sliding_windows(NDCL_SLICE(view, NDCL_WHOLE), NDCL_SHAPE(9), NDCL_AXES(0));
    assert_int_equal(view.kind, NDCL_KIND_ERROR);
    assert_int_equal(ndcl_count(view), -1);
    expect_fault(view, NDCL_ERROR_AXIS, "axis 7 is out of range for shape (4, 3)");
}

TEST(lists_that_do_not_match_are_refused)
{
    const ndcl_array a = HOST(4, 3);
    expect_fault(ndcl_moveaxis(a, NDCL_AXES(0, 1), NDCL_AXES(1)), NDCL_ERROR_AXIS, "2 axes to 1");
    expect_fault(ndcl_moveaxis(a, NDCL_AXES(0, 1), NDCL_AXES(1, -1)), NDCL_ERROR_AXIS, "repeated");
    expect_fault(NDCL_SLICE(a, NDCL_WHOLE, NDCL_WHOLE, NDCL_WHOLE), NDCL_ERROR_AXIS, "3 axes");
    expect_fault(ndcl_slice_spans(a, 1, NULL), NDCL_ERROR_ARGUMENT, "null");
    expect_fault(ndcl_sliding_windows(a, NDCL_SHAPE(2), NDCL_ALL_AXES), NDCL_ERROR_SHAPE,
                 "2 axes needs as many lengths, not 1");
}

TEST(axes_that_cannot_be_added_or_dropped_are_refused)
{
    const ndcl_array a = HOST(4, 3), full = HOST(1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1);
    expect_fault(ndcl_expand_dims(a, NDCL_AXES(3)), NDCL_ERROR_AXIS, "(4, 3) grows to rank 3");
    expect_fault(ndcl_expand_dims(a, NDCL_AXES(0, -4)), NDCL_ERROR_AXIS, "repeated");
    expect_fault(ndcl_expand_dims(a, NDCL_ALL_AXES), NDCL_ERROR_AXIS, "listed");
    expect_fault(ndcl_expand_dims(full, NDCL_AXES(0)), NDCL_ERROR_SHAPE, "17");
    expect_fault(ndcl_squeeze(a, NDCL_AXES(-1)), NDCL_ERROR_SHAPE, "axis 1 of shape (4, 3)");
    expect_fault(ndcl_diagonal(a, 0, 1, -1), NDCL_ERROR_AXIS, "repeated");
    expect_fault(ndcl_sliding_windows(a, NDCL_SHAPE(4), NDCL_AXES(1)), NDCL_ERROR_SHAPE,
                 "length 4 does not fit axis 1");
    expect_fault(ndcl_sliding_windows(a, NDCL_SHAPE(-1), NDCL_AXES(1)), NDCL_ERROR_SHAPE, "-1");
    expect_fault(ndcl_sliding_windows(a, NDCL_SHAPE(1, 1), NDCL_AXES(0, 2)), NDCL_ERROR_AXIS,
                 "axis 2");
    expect_fault(ndcl_sliding_windows(full, NDCL_SHAPE(1), NDCL_AXES(0)), NDCL_ERROR_SHAPE, "17");
    const int64_t huge = INT64_C(1) << 40;
    expect_fault(ndcl_sliding_windows(HOST(2 * huge), NDCL_SHAPE(huge), NDCL_AXES(0)),
                 NDCL_ERROR_SHAPE, "overflow");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_axis_out_of_range_is_named_with_the_shape),
        cmocka_unit_test(a_repeated_axis_is_refused_in_either_spelling),
        cmocka_unit_test(a_permutation_needs_every_axis),
        cmocka_unit_test(a_bad_index_or_step_is_refused),
        cmocka_unit_test(shapes_that_disagree_are_both_named),
        cmocka_unit_test(sizes_that_overflow_are_refused),
        cmocka_unit_test(a_rank_past_the_limit_is_refused_by_the_call_that_receives_it),
        cmocka_unit_test(unsound_host_arrays_are_refused),
        cmocka_unit_test(a_view_needs_an_array),
        cmocka_unit_test(every_view_passes_the_first_fault_on),
        cmocka_unit_test(lists_that_do_not_match_are_refused),
        cmocka_unit_test(axes_that_cannot_be_added_or_dropped_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
