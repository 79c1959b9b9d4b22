// Which strategy each layout gets, with no device.
#include "families/index/plan_scatter.h"
#include "families/sort/sort.h"
#include "support/devices/paper.h"
#include "support/harness.h"

#include <string.h>

#define GPU (&paper_gpus[0].traits)
#define CPU (&paper_cpu.traits)

static const int64_t HUGE_LENGTH = INT64_C(1) << 32;

// The plan for `count` rows of a matrix.
static launch_plan take_rows(ndcl_array matrix, int64_t count, const device_traits *traits)
{
    const ndcl_shape shape = NDCL_SHAPE(count, matrix.shape[1]);
    const ndcl_array target = paper_array((ndcl_type)matrix.type, shape);
    const ndcl_array frame = ndcl_broadcast(ndcl_select(matrix, 0, 0), shape);
    const ndcl_array indices = ndcl_broadcast(paper_array(NDCL_I64, NDCL_SHAPE(count, 1)), shape);
    const lookup_problem problem = {&target, &frame, &indices, matrix.strides[0],
                                    .range.length = matrix.shape[0]};
    take_plan plan;
    plan_take(&plan, &problem, traits);
    return plan.main;
}

static ndcl_array matrix_of(ndcl_type type, int64_t rows, int64_t columns)
{
    return paper_array(type, NDCL_SHAPE(rows, columns));
}

TEST(a_gpu_takes_rows_by_the_widest_access_that_is_aligned)
{
    const ndcl_array a = matrix_of(NDCL_F32, 100, 128);
    assert_int_equal(take_rows(a, 9, GPU).kernel, TAKE_VECTORS);
    assert_int_equal(take_rows(ndcl_slice(a, 1, 1, 65, 1), 9, GPU).kernel, TAKE_ELEMENTS);
    assert_int_equal(take_rows(ndcl_slice(a, 1, 0, 128, 2), 9, GPU).kernel, TAKE_ELEMENTS);
    assert_int_equal(take_rows(matrix_of(NDCL_F32, 100, 127), 9, GPU).kernel, TAKE_ELEMENTS);
    assert_int_equal(take_rows(matrix_of(NDCL_U8, 100, 12), 9, GPU).kernel, TAKE_WORDS);
}

TEST(a_take_is_wide_if_an_index_can_reach_far)
{
    assert_false(take_rows(matrix_of(NDCL_U8, 1 << 20, 1024), 2, GPU).program.wide);
    assert_true(take_rows(matrix_of(NDCL_U8, 1 << 22, 1024), 2, GPU).program.wide);
    assert_true(take_rows(matrix_of(NDCL_U8, 2, 1), HUGE_LENGTH, GPU).program.wide);
}

TEST(a_cpu_shares_even_one_long_row)
{
    const launch_plan plan = take_rows(matrix_of(NDCL_F32, 10, 1 << 24), 1, CPU);
    assert_string_equal(plan.strategy, "runs");
    assert_in_range(plan.groups, CPU->compute_units, SMALL_GRID);
}

static take_plan take_down_columns(int64_t rows, int64_t columns)
{
    const ndcl_array a = matrix_of(NDCL_F32, rows, columns),
                     indices = matrix_of(NDCL_I64, rows, columns);
    const ndcl_array frame = ndcl_broadcast(ndcl_select(a, 0, 0), ndcl_shape_of(a));
    take_plan plan;
    plan_take(&plan, &(lookup_problem){&a, &frame, &indices, columns, .range.length = rows}, GPU);
    return plan;
}

TEST(columns_with_their_own_indices_go_by_strips_if_the_cache_cannot_hold_them)
{
    assert_string_equal(take_down_columns(100, 100).main.strategy, "elements");
    assert_string_equal(take_down_columns(4096, 4096).main.strategy, "strips");
    assert_int_equal(take_down_columns(4096, 4096).rest.groups, 0);
    assert_true(take_down_columns(4096, 4097).rest.groups > 0);
}

TEST(keys_count_slices_by_where_they_lie)
{
    const ndcl_array a = paper_array(NDCL_F32, NDCL_SHAPE(4, 5, 6));
    const ndcl_array flipped = ndcl_flip(a, NDCL_AXES(0));
    const key_space rows = find_key_space(&flipped, 3), apart = find_key_space(&a, 5);
    assert_true(rows.origin == 0 && rows.step == 6 && rows.span == 20 && rows.is_dense);
    assert_true(apart.step == 1 && apart.span == 96 && !apart.is_dense);
    const ndcl_array huge = paper_array(NDCL_U8, NDCL_SHAPE(HUGE_LENGTH));
    assert_int_equal(rows.type, NDCL_U32);
    assert_int_equal(find_key_space(&huge, 1).type, NDCL_U64);
}

TEST(a_table_of_claims_grows_with_the_indices_and_not_with_the_array)
{
    const key_space keys = {.step = 1, .span = 1 << 30, .type = NDCL_U32};
    const claim_parameters few = choose_table(&keys, 0, 1000);
    assert_true(few.hash_shift && few.slots == 2048);
    const claim_parameters many = choose_table(&keys, 0, BATCH_POSITIONS);
    assert_true(!many.hash_shift && many.slots == keys.span);
}

static scatter_problem sum_rows(int64_t rows, int64_t count, const device_traits *traits)
{
    const ndcl_array array = matrix_of(NDCL_F32, rows, 128),
                     values = matrix_of(NDCL_F32, count, 128);
    const ndcl_array frame = ndcl_broadcast(ndcl_select(array, 0, 0), ndcl_shape_of(values));
    scatter_problem problem = {index_signature(INDEX_SUM, NDCL_F32), find_key_space(&array, 1),
                               .traits = traits};
    lay_out_scatter(&problem, &frame, 1, &values);
    return problem;
}

TEST(a_gpu_splits_sums_by_position_and_ends_in_a_few_passes)
{
    scatter_problem problem = sum_rows(1000, 1 << 20, GPU);
    launch_plan plan;
    int64_t left = plan_gpu_fold(&plan, &problem, 4);
    assert_string_equal(plan.strategy, "packs");
    assert_true(plan.groups >= GPU->compute_units);
    int passes = 1;
    for (; left; passes++) {
        read_partials(&problem, left);
        left = plan_gpu_fold(&plan, &problem, 0);
    }
    assert_in_range(passes, 2, 5);
}

static const char *strategy_on_cpu(int64_t rows, int64_t count)
{
    const scatter_problem problem = sum_rows(rows, count, CPU);
    launch_plan plan;
    plan_cpu_scatter(&plan, &problem, false);
    return plan.strategy;
}

TEST(a_cpu_copies_a_small_array_and_divides_a_large_one)
{
    assert_string_equal(strategy_on_cpu(10, 10), "in order");
    assert_string_equal(strategy_on_cpu(1000, 1 << 20), "copies");
    assert_string_equal(strategy_on_cpu(1 << 20, 1 << 20), "owners");
}

static bool lists(const signature_list *needed, signature id)
{
    for (int i = 0; i < needed->count; i++)
        if (memcmp(&needed->ids[i], &id, sizeof id) == 0) return true;
    return false;
}

// A CPU sums without a sort, so what it records must bring the sort along.
TEST(a_sum_recorded_on_a_cpu_lists_all_that_a_gpu_needs)
{
    const signature sum = index_signature(INDEX_SUM, NDCL_F32);
    const signature_list needed = list_needed(sum, GPU);
    signature_list used = {.traits = GPU};
    need(&used, KEYS_SIGNATURE);
    need_sort(&used, 4, true);
    need_sort(&used, 8, true);
    for (int i = 0; i < used.count; i++)
        assert_true(lists(&needed, used.ids[i]));
    assert_int_equal(list_needed(sum, CPU).count, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gpu_takes_rows_by_the_widest_access_that_is_aligned),
        cmocka_unit_test(a_take_is_wide_if_an_index_can_reach_far),
        cmocka_unit_test(a_cpu_shares_even_one_long_row),
        cmocka_unit_test(columns_with_their_own_indices_go_by_strips_if_the_cache_cannot_hold_them),
        cmocka_unit_test(keys_count_slices_by_where_they_lie),
        cmocka_unit_test(a_table_of_claims_grows_with_the_indices_and_not_with_the_array),
        cmocka_unit_test(a_gpu_splits_sums_by_position_and_ends_in_a_few_passes),
        cmocka_unit_test(a_cpu_copies_a_small_array_and_divides_a_large_one),
        cmocka_unit_test(a_sum_recorded_on_a_cpu_lists_all_that_a_gpu_needs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
