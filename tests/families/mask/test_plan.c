#include "families/mask/plan.h"
#include "support/devices/paper.h"
#include "support/harness.h"

static const device_traits *const gpu = &paper_gpus[0].traits;

#define F32(...) paper_array(NDCL_F32, NDCL_SHAPE(__VA_ARGS__))

static plan_pair plan_of(ndcl_array covered, ndcl_array packed, int axis, int mask_rank, bool puts)
{
    plan_pair plan;
    plan_masked_move(&plan, &(move_request){&covered, &packed, axis, mask_rank, puts}, gpu);
    return plan;
}

static const char *strategy_of(plan_pair plan)
{
    return plan.first.groups ? plan.first.strategy : plan.second.strategy;
}

TEST(each_layout_gets_its_strategy)
{
    const float zero = 0;
    const ndcl_array a = F32(1000, 64), scalar = ndcl_scalar(NDCL_F32, &zero);
    const ndcl_array shifted = ndcl_slice(F32(64001), 0, 1, NDCL_OMIT, 1);
    assert_string_equal(strategy_of(plan_of(a, F32(9), 0, 2, false)), "run");
    assert_string_equal(strategy_of(plan_of(a, scalar, 0, 2, true)), "run");
    assert_string_equal(strategy_of(plan_of(shifted, F32(9), 0, 1, false)), "run");
    assert_string_equal(strategy_of(plan_of(a, F32(9, 64), 0, 1, false)), "packs");
    assert_string_equal(strategy_of(plan_of(ndcl_transpose(a), scalar, 1, 1, true)), "packs");
    assert_string_equal(strategy_of(plan_of(a, F32(1000, 9), 1, 1, false)), "elements");
    assert_string_equal(strategy_of(plan_of(F32(1000, 3), F32(9, 3), 0, 1, false)), "elements");
    assert_string_equal(strategy_of(plan_of(a, F32(0), 0, 2, false)), "empty");
}

TEST(a_cpu_moves_short_rows_as_blocks)
{
    for (int64_t length = 16; length <= 17; length++) {
        const ndcl_array covered = F32(1000, length), packed = F32(9, length);
        plan_pair plan;
        plan_masked_move(&plan, &(move_request){&covered, &packed, 0, 1, false}, &paper_cpu.traits);
        assert_string_equal(strategy_of(plan), length == 16 ? "blocks" : "elements");
    }
}

TEST(indices_are_wide_if_either_array_needs_it)
{
    const int64_t huge = INT64_C(1) << 32;
    const ndcl_array far_apart = ndcl_slice(F32(huge), 0, 0, NDCL_OMIT, huge / 4);
    assert_false(plan_of(F32(100), F32(4), 0, 1, true).second.program.wide);
    assert_true(plan_of(F32(huge), F32(4), 0, 1, false).first.program.wide);
    assert_true(plan_of(F32(100), far_apart, 0, 1, true).second.program.wide);
}

TEST(only_a_long_last_axis_across_the_memory_counts_as_transposed)
{
    assert_true(move_would_transpose((ndcl_array[]){ndcl_transpose(F32(100, 100))}));
    assert_false(move_would_transpose((ndcl_array[]){ndcl_transpose(F32(3, 100))}));
    assert_false(move_would_transpose((ndcl_array[]){ndcl_slice(F32(100, 100), 1, 0, 99, 2)}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_layout_gets_its_strategy),
        cmocka_unit_test(a_cpu_moves_short_rows_as_blocks),
        cmocka_unit_test(indices_are_wide_if_either_array_needs_it),
        cmocka_unit_test(only_a_long_last_axis_across_the_memory_counts_as_transposed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
