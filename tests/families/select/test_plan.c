#include "families/select/plan.h"
#include "support/devices/paper.h"
#include "support/harness.h"
#include "view/array.h"

static line_set lines_of(ndcl_array source, axis_set axes, const device_traits *traits)
{
    return lay_out_lines(quantile_signature(source.type),
                         (const ndcl_array *[COLUMNS]){[SOURCE] = &source}, axes, true, traits);
}

static select_plan plan_rows(ndcl_type type, int64_t lines, int64_t length,
                             const device_traits *traits)
{
    const line_set set =
        lines_of(paper_array(type, NDCL_SHAPE(lines, length)), only_axis(1), traits);
    select_plan plan;
    plan_selection(&plan, &set, &(select_parameters){0});
    return plan;
}

TEST(the_length_and_number_of_lines_choose_the_strategy)
{
    static const struct {
        int64_t lines, length;
        const char *on_gpu, *on_cpu;
    } cases[] = {
        {1 << 20, 3, "a work-item each", "held"},
        {1 << 20, 17, "held", "held"},
        {1000, 8192, "held", "a group each"},
        {1, 8193, "a group each", "a group each"},
        {1024, 1 << 17, "a group each", "a group each"},
        {4, 1 << 17, "chunks", "chunks"},
        {1024, INT64_C(1) << 31, "chunks", "chunks"},
    };
    for (int i = 0; i < LENGTH_OF(cases); i++) {
        const int64_t lines = cases[i].lines, length = cases[i].length;
        assert_string_equal(
            plan_rows(NDCL_F32, lines, length, &paper_gpus[0].traits).launch.strategy,
            cases[i].on_gpu);
        assert_string_equal(plan_rows(NDCL_F32, lines, length, &paper_cpu.traits).launch.strategy,
                            cases[i].on_cpu);
    }
}

TEST(only_irregular_lines_and_long_strided_ones_are_copied)
{
    const device_traits *gpu = &paper_gpus[0].traits;
    const ndcl_array cube = paper_array(NDCL_F32, NDCL_SHAPE(9000, 100, 100));
    const struct {
        ndcl_array source;
        axis_set axes;
        bool is_copied;
    } cases[] = {
        {cube, only_axis(1), false},
        {cube, only_axis(0), true},
        {cube, only_axis(0) | only_axis(2), true},
        {cube, only_axis(1) | only_axis(2), false},
        {ndcl_flip(ndcl_transpose(cube), NDCL_AXES(1)), every_axis(3), false},
    };
    for (int i = 0; i < LENGTH_OF(cases); i++) {
        const line_set set = lines_of(cases[i].source, cases[i].axes, gpu);
        assert_int_equal(needs_packing(&set), cases[i].is_copied);
    }
}

TEST(more_than_two_billion_elements_take_wide_indices)
{
    const device_traits *gpu = &paper_gpus[0].traits;
    assert_false(plan_rows(NDCL_U8, 1 << 15, 1 << 15, gpu).launch.program.wide);
    assert_true(plan_rows(NDCL_U8, 1 << 16, 1 << 16, gpu).launch.program.wide);
    assert_true(plan_rows(NDCL_U8, 1, INT64_C(1) << 32, gpu).merge.program.wide);
}

TEST(scratch_is_an_eighth_of_long_lines_and_17_kib_for_each_that_is_cut)
{
    for (int device = 0; device <= PAPER_GPUS; device++) {
        const device_traits *traits = device ? &paper_gpus[device - 1].traits : &paper_cpu.traits;
        for (int64_t length = 1; length < 1 << 30; length = 3 * length + 1) {
            for (int64_t lines = 1; lines < 10000; lines *= 7) {
                const select_plan plan = plan_rows(NDCL_F64, lines, length, traits);
                const int64_t eighth = length > 128 ? lines * length : 0;
                const int64_t records = plan.passes ? lines * (17 << 10) + eighth / 100 : 0;
                assert_in_range(plan.record_bytes + plan.chunk_bytes + plan.candidate_bytes, 0,
                                eighth + eighth / 50 + records);
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_length_and_number_of_lines_choose_the_strategy),
        cmocka_unit_test(only_irregular_lines_and_long_strided_ones_are_copied),
        cmocka_unit_test(more_than_two_billion_elements_take_wide_indices),
        cmocka_unit_test(scratch_is_an_eighth_of_long_lines_and_17_kib_for_each_that_is_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
