#include "families/sets/plan.h"
#include "support/devices/paper.h"
#include "support/harness.h"

static search_plan plan_of(ndcl_type type, int64_t length, int64_t count, const paper_device *on)
{
    const ndcl_array table = paper_array(type, NDCL_SHAPE(length));
    const ndcl_array values = paper_array(type, NDCL_SHAPE(count));
    const ndcl_array result = paper_array(NDCL_I64, NDCL_SHAPE(count));
    search_plan plan;
    plan_search(&plan, (search_request){.operation = SETS_SEARCHSORTED}, &result, &values, &table,
                &on->traits);
    return plan;
}

TEST(a_tree_is_made_only_for_enough_values)
{
    assert_int_equal(plan_of(NDCL_F32, 100, 1023, paper_gpus).tree_bytes, 0);
    assert_int_equal(plan_of(NDCL_F32, 1 << 20, (1 << 16) - 1, paper_gpus).tree_bytes, 0);
    assert_string_equal(plan_of(NDCL_F32, 100, 1024, paper_gpus).search.strategy, "tree");
    assert_string_equal(plan_of(NDCL_F32, 1 << 20, 1 << 16, &paper_cpu).search.strategy, "tree");

    const search_plan huge = plan_of(NDCL_U8, INT64_C(1) << 32, 1 << 30, paper_gpus);
    assert_string_equal(huge.search.strategy, "bisection");
    assert_true(huge.search.program.wide);
}

// Each level may end in a node that is partly empty.
TEST(a_tree_is_as_large_as_its_table)
{
    for (ndcl_type type = NDCL_BOOL; type <= NDCL_C128; type++) {
        for (int64_t length = 1; length <= NARROW_LIMIT; length = length * 3 / 2 + 1) {
            for (int on_cpu = 0; on_cpu < 2; on_cpu++) {
                search_plan plan = plan_of(type, length, 1 << 30, on_cpu ? &paper_cpu : paper_gpus);
                const int levels = PARAMETERS(search_parameters, &plan.search)->levels;
                const int64_t bytes = length * (int64_t)ndcl_type_size(type);
                assert_in_range(levels, 1, MAX_LEVELS);
                assert_in_range(plan.tree_bytes, bytes, bytes + (int64_t)levels * LINE_BYTES);
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tree_is_made_only_for_enough_values),
        cmocka_unit_test(a_tree_is_as_large_as_its_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
