// The canonical form of a move, and the width of its indices.
#include "families/copy/plan.h"
#include "families/reverse/plan.h"
#include "families/turn/plan.h"
#include "support/devices/paper.h"
#include "support/harness.h"

#include <inttypes.h>
#include <stdio.h>

// "offsets: length(target's stride,source's stride) ...", from the innermost axis outwards.
static void expect_form(ndcl_array target, ndcl_array source, const char *expected)
{
    expect_ok(ndcl_check(target));
    expect_ok(ndcl_check(source));
    layout all;
    lay_out_move(&all, &target, &source);

    char form[512];
    size_t used = (size_t)snprintf(form, sizeof form, "%" PRId64 ",%" PRId64 ":",
                                   all.offset[TARGET], all.offset[SOURCE]);
    for (const layout_axis *axis = all.axis; axis < all.axis + all.rank; axis++)
        used += (size_t)snprintf(form + used, sizeof form - used,
                                 " %" PRId64 "(%" PRId64 ",%" PRId64 ")", axis->length,
                                 axis->stride[TARGET], axis->stride[SOURCE]);
    assert_string_equal(form, expected);
}

TEST(a_source_is_reduced_to_its_fewest_axes)
{
    const ndcl_array a = paper_array(NDCL_F32, NDCL_SHAPE(2, 3, 4));
    const struct {
        ndcl_array source;
        const char *form;
    } table[] = {
        {a, "0,0: 24(1,1)"},
        {ndcl_reshape(a, NDCL_SHAPE(1, 6, 1, 4, 1)), "0,0: 24(1,1)"},
        {paper_array(NDCL_F32, NDCL_RANK_0), "0,0: 1(1,1)"},
        {ndcl_flip(a, NDCL_ALL_AXES), "0,23: 24(1,-1)"},
        {ndcl_flip(a, NDCL_AXES(2)), "0,3: 4(1,-1) 6(4,4)"},
        {ndcl_flip(a, NDCL_AXES(1)), "0,8: 4(1,1) 3(4,-4) 2(12,12)"},
        {ndcl_permute(a, NDCL_AXES(2, 0, 1)), "0,0: 6(1,4) 4(6,1)"},
        {ndcl_transpose(a), "0,0: 2(1,12) 3(2,4) 4(6,1)"},
        {ndcl_rot90(a, 1, 1, 2), "0,3: 3(1,4) 4(3,-1) 2(12,12)"},
        {ndcl_rot90(ndcl_rot90(a, 1, 0, 2), 3, 0, 2), "0,0: 24(1,1)"},
        {ndcl_slice(a, 2, 1, 4, 2), "0,1: 12(1,2)"},
        {ndcl_slice(a, 2, 1, 4, 1), "0,1: 3(1,1) 6(3,4)"},
        {ndcl_broadcast(a, NDCL_SHAPE(5, 7, 2, 3, 4)), "0,0: 24(1,1) 35(24,0)"},
    };
    for (int row = 0; row < LENGTH_OF(table); row++)
        expect_form(paper_like(table[row].source), table[row].source, table[row].form);
}

TEST(the_target_is_walked_forwards_in_the_order_of_its_memory)
{
    const ndcl_array a = paper_array(NDCL_F32, NDCL_SHAPE(3, 4));
    const ndcl_array flipped = ndcl_flip(a, NDCL_AXES(1)), turned = ndcl_rot90(a, 1, 0, 1);
    expect_form(flipped, a, "0,3: 4(1,-1) 3(4,4)");
    expect_form(flipped, flipped, "0,0: 12(1,1)");
    expect_form(turned, turned, "0,0: 12(1,1)");
    expect_form(ndcl_transpose(a), paper_like(turned), "0,0: 4(1,3) 3(4,1)");
}

static bool copies_wide(ndcl_array source, const device_traits *traits)
{
    const ndcl_array target = paper_like(source);
    launch_plan plan;
    plan_copy(&plan, &target, &source, traits);
    return plan.program.wide;
}

TEST(indices_are_wide_only_where_a_count_or_a_span_nears_2_to_the_31)
{
    const int64_t two_30 = INT64_C(1) << 30;
    const ndcl_array huge = paper_array(NDCL_C128, NDCL_SHAPE(8 * two_30));
    const struct {
        ndcl_array source;
        bool wide;
    } table[] = {
        {ndcl_slice(huge, 0, 0, two_30, 1), false}, // Elements count, not bytes.
        {ndcl_slice(huge, 0, 0, 2 * two_30 - 1, 1), true},
        {ndcl_slice(huge, 0, 7 * two_30, NDCL_OMIT, 1), false}, // Far away, but compact.
        {ndcl_slice(huge, 0, 0, NDCL_OMIT, two_30), true},      // Few, but far apart.
        {ndcl_slice(huge, 0, NDCL_OMIT, NDCL_OMIT, -two_30), true},
        {ndcl_broadcast(ndcl_select(huge, 0, 0), NDCL_SHAPE(4, two_30)), true},
    };
    for (int row = 0; row < LENGTH_OF(table); row++) {
        clear_story();
        tell("row %d", row);
        if (copies_wide(table[row].source, &paper_gpus[0].traits) != table[row].wide)
            fail_case("the indices have the wrong width");
        assert_false(copies_wide(table[row].source, &paper_cpu.traits));
    }
}

TEST(work_in_place_takes_wide_indices_for_a_large_square)
{
    for (int64_t side = 1 << 15; side <= 1 << 16; side *= 2) {
        const ndcl_array square = paper_array(NDCL_U8, NDCL_SHAPE(side, side));
        const ndcl_array mirror = ndcl_flip(square, NDCL_AXES(0)), image = ndcl_transpose(square);
        launch_plan plan;
        plan_reverse(&plan, &square, &mirror, &paper_gpus[0].traits);
        assert_int_equal(plan.program.wide, side == 1 << 16);
        assert_true(plan_turn(&plan, &square, &image, &paper_gpus[0].traits));
        assert_int_equal(plan.program.wide, side == 1 << 16);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_source_is_reduced_to_its_fewest_axes),
        cmocka_unit_test(the_target_is_walked_forwards_in_the_order_of_its_memory),
        cmocka_unit_test(indices_are_wide_only_where_a_count_or_a_span_nears_2_to_the_31),
        cmocka_unit_test(work_in_place_takes_wide_indices_for_a_large_square),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
