// Which strategy each sort gets, and what it takes to run.
#include "families/sort/plan.h"
#include "support/devices/paper.h"
#include "support/harness.h"

#include <string.h>

#define GPU (&paper_gpus[0].traits)
#define CPU (&paper_cpu.traits)
#define FLOATS(...) paper_array(NDCL_F32, NDCL_SHAPE(__VA_ARGS__))

static sort_plan plan_keys(ndcl_array keys, sort_request request, bool in_place,
                           const device_traits *traits)
{
    sort_plan plan;
    plan_sort(&plan, &(sort_problem){{&keys, &keys}, request, true, in_place}, traits);
    return plan;
}

TEST(the_strategy_follows_the_length_of_the_lines)
{
    const struct {
        ndcl_array keys;
        int axis;
        const char *on_gpu, *on_cpu;
    } table[] = {
        {FLOATS(0, 5), 1, "empty", "empty"},
        {FLOATS(1000, 3), 1, "tiles of rows", "networks"},
        {FLOATS(100, 1000), 0, "tiles of columns", "networks"},
        {FLOATS(1000), 0, "tiles of rows", "a line each"},
        {FLOATS(100, 10000), 1, "radix", "a line each"},
        {FLOATS(1 << 20), 0, "radix", "buckets"},
    };
    for (int i = 0; i < LENGTH_OF(table); i++) {
        const sort_request request = {.axis = table[i].axis};
        assert_string_equal(plan_keys(table[i].keys, request, false, GPU).common.strategy,
                            table[i].on_gpu);
        assert_string_equal(plan_keys(table[i].keys, request, false, CPU).common.strategy,
                            table[i].on_cpu);
    }
}

TEST(keys_of_few_bits_take_few_passes)
{
    const ndcl_array keys = paper_array(NDCL_I64, NDCL_SHAPE(1 << 20));
    assert_int_equal(plan_keys(keys, (sort_request){0}, false, GPU).passes, 8);
    assert_int_equal(plan_keys(keys, (sort_request){.bits = 10}, false, GPU).passes, 2);
    assert_int_equal(plan_keys(keys, (sort_request){.bits = 20}, false, GPU).passes, 3);
    assert_int_equal(plan_keys(keys, (sort_request){.bits = 20}, true, GPU).passes, 4);
}

TEST(only_a_sort_past_2_to_the_31_is_wide)
{
    assert_false(plan_keys(FLOATS(1 << 30), (sort_request){0}, false, GPU).common.program.wide);
    assert_true(
        plan_keys(FLOATS(INT64_C(1) << 31), (sort_request){0}, false, GPU).common.program.wide);
}

static bool lists(const signature_list *needed, const char *name)
{
    for (int i = 0; i < needed->count; i++)
        if (strcmp(name_signature(needed->ids[i]).text, name) == 0) return true;
    return false;
}

// Long columns go through copies of their keys and their indices.
TEST(a_recorded_sort_brings_all_that_other_shapes_need)
{
    const signature_list needed = list_needed(sort_signature(2, true), GPU);
    static const char *const names[] = {"argsort.w2", "argsort.w2.wide", "copy.w2",
                                        "copy.w4",    "copy.w8",         "copy.w8.wide"};
    for (int i = 0; i < LENGTH_OF(names); i++)
        assert_true(lists(&needed, names[i]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_strategy_follows_the_length_of_the_lines),
        cmocka_unit_test(keys_of_few_bits_take_few_passes),
        cmocka_unit_test(only_a_sort_past_2_to_the_31_is_wide),
        cmocka_unit_test(a_recorded_sort_brings_all_that_other_shapes_need),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
