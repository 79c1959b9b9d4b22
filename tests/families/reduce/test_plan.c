// Which strategy each reduction and scan gets, and whether it takes a second launch.
#include "families/reduce/operators.h"
#include "families/reduce/plan.h"
#include "families/scan/plan.h"
#include "families/table.h"
#include "support/devices/paper.h"
#include "support/harness.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const char *name;
    ndcl_array source;
    int axis;
    const char *on_gpu, *on_cpu;
} table_row;

// Gives the launch that reads the source, and returns whether lines are cut into chunks.
typedef bool planner(launch_plan *plan, const table_row *row, const device_traits *traits);

static bool is_given(planner *plan_row, const table_row *row, const paper_device *device,
                     const char *expected)
{
    launch_plan plan;
    expect_ok(ndcl_check(row->source));
    const bool in_chunks = plan_row(&plan, row, &device->traits);
    const char *kernel = list_kernels(plan.program, &device->traits).kernel[plan.kernel].name;
    char found[64] = "nothing";
    if (plan.groups && kernel)
        snprintf(found, sizeof found, "%s%s%s", plan.strategy,
                 strstr(kernel, "_packs") ? ", packs" : "", in_chunks ? ", chunks" : "");
    if (strcmp(found, expected) == 0) return true;
    tell("%s, %s: \"%s\", not \"%s\"\n", row->name, device->name, found, expected);
    return false;
}

static void check_table(planner *plan_row, const table_row *table, int count)
{
    bool holds = true;
    for (const table_row *row = table; row < table + count; row++) {
        holds &= is_given(plan_row, row, &paper_gpus[0], row->on_gpu);
        holds &= is_given(plan_row, row, &paper_cpu, row->on_cpu);
    }
    if (!holds) fail_case("the layouts above get other strategies");
}

#define FLOATS(...) paper_array(NDCL_F32, NDCL_SHAPE(__VA_ARGS__))

static reduce_plan plan_along(int operation, const ndcl_array *source, int axis, int64_t pass,
                              const device_traits *traits)
{
    ndcl_shape shape = ndcl_shape_of(*source);
    shape.length[axis] = 1;
    const ndcl_array result = paper_array((ndcl_type)result_type(operation, source->type), shape);
    const reduce_request request = {
        .operation = operation, .result = &result, .source = source, .axes = only_axis(axis)};
    reduce_plan plan;
    plan_reduce(&plan, &request, pass, traits);
    return plan;
}

static bool plan_sum(launch_plan *plan, const table_row *row, const device_traits *traits)
{
    const reduce_plan whole = plan_along(NDCL_SUM, &row->source, row->axis, 0, traits);
    *plan = whole.first;
    return whole.merge.groups > 0;
}

TEST(each_layout_of_a_sum_gets_the_strategy_that_suits_it)
{
    const ndcl_array square = FLOATS(16384, 16384), triples = FLOATS(1 << 24, 3);
    const table_row table[] = {
        {"one line", FLOATS(1 << 26), 0, "interleaved, chunks", "rows, chunks"},
        {"rows", square, 1, "rows, packs", "rows"},
        {"rows backwards", ndcl_flip(square, NDCL_AXES(1)), 1, "rows, packs", "rows"},
        {"rows through a transpose", ndcl_transpose(square), 0, "rows, packs", "rows"},
        {"columns", square, 0, "columns, packs, chunks", "columns, chunks"},
        {"odd columns", FLOATS(16384, 16383), 0, "columns, chunks", "columns, chunks"},
        {"rows of 3", triples, 1, "one lane", "short rows"},
        {"rows of 15", FLOATS(1 << 22, 15), 1, "short rows", "short rows"},
        {"3 columns", triples, 0, "interleaved, chunks", "few outputs, chunks"},
        {"2 columns", FLOATS(1 << 24, 2), 0, "interleaved, chunks", "few outputs, chunks"},
        {"odd rows", FLOATS(16384, 16383), 1, "rows, packs", "rows"},
        {"odd columns of bytes", paper_array(NDCL_U8, NDCL_SHAPE(16384, 16383)), 0,
         "columns, packs, chunks", "columns, chunks"},
        {"3 short columns", FLOATS(1 << 16, 100, 3), 1, "short columns", "few outputs"},
        {"no outputs", FLOATS(0, 5), 1, "nothing", "nothing"},
    };
    check_table(plan_sum, table, LENGTH_OF(table));
}

TEST(a_long_search_starts_with_a_small_pass_and_ends_after_a_few)
{
    const ndcl_array line = FLOATS(1 << 28);
    const device_traits *traits = &paper_gpus[0].traits;
    reduce_plan plan = plan_along(OPERATOR_FIND, &line, 0, 0, traits);
    assert_in_range(plan.next_pass, 1, line.shape[0] / 32);
    for (int passes = 1; plan.next_pass; passes++) {
        assert_in_range(passes, 1, 4);
        plan = plan_along(OPERATOR_FIND, &line, 0, plan.next_pass, traits);
    }
}

static bool plan_cumsum(launch_plan *plan, const table_row *row, const device_traits *traits)
{
    const ndcl_array result = paper_like(row->source);
    scan_plan whole;
    plan_scan(&whole, (scan_request){NDCL_SUM, .axis = row->axis}, &result, &row->source, traits);
    *plan = whole.scan;
    return whole.totals.groups > 0;
}

TEST(each_layout_of_a_scan_gets_the_strategy_that_suits_it)
{
    const ndcl_array square = FLOATS(16384, 16384), triples = FLOATS(1 << 24, 3);
    const table_row table[] = {
        {"one line", FLOATS(1 << 26), 0, "rows, packs, chunks", "rows, chunks"},
        {"one short line", FLOATS(1000), 0, "rows, packs", "rows"},
        {"rows", square, 1, "rows, packs", "rows"},
        {"odd rows", FLOATS(16384, 16383), 1, "rows", "rows"},
        {"rows backwards", ndcl_flip(square, NDCL_AXES(1)), 1, "rows", "rows"},
        {"columns", square, 0, "columns, packs", "columns"},
        {"columns upwards", ndcl_flip(square, NDCL_AXES(0)), 0, "columns, packs", "columns"},
        {"256 columns", FLOATS(1 << 20, 256), 0, "columns, packs, chunks", "columns, chunks"},
        {"3 columns", triples, 0, "few columns, packs, chunks", "columns, chunks"},
        {"columns of 3", FLOATS(3, 1 << 24), 0, "a lane each", "columns"},
        {"rows of 3", triples, 1, "short lines, packs", "short rows"},
        {"the middle of small blocks", FLOATS(1 << 20, 5, 3), 1, "short lines, packs", "columns"},
        {"rows with gaps between", ndcl_slice(FLOATS(1 << 20, 9), 1, 0, 7, 1), 1, "scattered lines",
         "short rows"},
        {"empty", FLOATS(5, 0), 0, "nothing", "nothing"},
    };
    check_table(plan_cumsum, table, LENGTH_OF(table));
}

TEST(a_scan_is_transposed_afterwards_only_if_the_inner_axes_differ)
{
    const ndcl_array square = FLOATS(64, 64), transposed = ndcl_transpose(square);
    const ndcl_array repeated = ndcl_broadcast(FLOATS(64, 1), NDCL_SHAPE(64, 64));
    assert_true(scan_would_transpose(&square, &transposed));
    assert_false(scan_would_transpose(&transposed, &transposed));
    assert_false(scan_would_transpose(&square, &repeated));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_layout_of_a_sum_gets_the_strategy_that_suits_it),
        cmocka_unit_test(a_long_search_starts_with_a_small_pass_and_ends_after_a_few),
        cmocka_unit_test(each_layout_of_a_scan_gets_the_strategy_that_suits_it),
        cmocka_unit_test(a_scan_is_transposed_afterwards_only_if_the_inner_axes_differ),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
