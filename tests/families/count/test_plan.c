// How bins are found, and where they are counted. These tests need no device.
#include "families/count/edges.h"
#include "families/count/plan.h"
#include "support/devices/paper.h"
#include "support/harness.h"

#include <stdlib.h>

static bin_finder finder_for(edge_list edges, ndcl_type type)
{
    bin_finder finder;
    char *table;
    expect_ok(tabulate_edges(&edges, (int)type, &table, &finder));
    free(table);
    return finder;
}

TEST(even_edges_are_guessed_and_uneven_ones_searched)
{
    const bin_finder usual = finder_for((edge_list){NULL, 100, -3, 7}, NDCL_F32);
    assert_true(usual.method == BIN_BY_GUESS && usual.doubt < 1e-4);
    const bin_finder whole = finder_for((edge_list){NULL, 256, 0, 256}, NDCL_U8);
    assert_true(whole.method == BIN_BY_GUESS && whole.doubt < 0);
    const bin_finder fine = finder_for((edge_list){NULL, 1 << 20, 0, 1}, NDCL_F32);
    assert_true(fine.method == BIN_BY_SEARCH && fine.reach < 4);

    const ndcl_array listed = ndcl_host((double[]){0, 1, 10, 100}, NDCL_F64, NDCL_SHAPE(4));
    assert_int_equal(finder_for((edge_list){&listed, .bins = 3}, NDCL_F32).method, BIN_BY_SEARCH);
}

static count_plan plan_for(int64_t values, int64_t bins, const device_traits *traits)
{
    const ndcl_array result = paper_array(NDCL_I64, NDCL_SHAPE(bins));
    const ndcl_array source = paper_array(NDCL_U8, NDCL_SHAPE(values));
    count_plan plan;
    plan_count(&plan, &(count_request){&result, &source, .finder = search_all_edges(bins)}, traits);
    return plan;
}

TEST(the_number_of_bins_decides_what_local_memory_holds)
{
    for (int gpu = 0; gpu < PAPER_GPUS; gpu++) {
        const device_traits *traits = &paper_gpus[gpu].traits;
        assert_string_equal(plan_for(1 << 20, 256, traits).tally.strategy, "local");
        assert_string_equal(plan_for(1 << 20, 20000, traits).tally.strategy, "windows");
        assert_string_equal(plan_for(1 << 20, 1 << 20, traits).tally.strategy, "claimed");
    }
}

TEST(counts_past_32_bits_fit_their_totals)
{
    count_plan plan = plan_for(INT64_C(1) << 40, 1, &paper_gpus[PAPER_GPUS - 1].traits);
    const tally_parameters *p = PARAMETERS(tally_parameters, &plan.tally);
    assert_true(plan.tally.program.wide && p->totals.words == 2);
    assert_in_range(p->share * 4, 1, INT32_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(even_edges_are_guessed_and_uneven_ones_searched),
        cmocka_unit_test(the_number_of_bins_decides_what_local_memory_holds),
        cmocka_unit_test(counts_past_32_bits_fit_their_totals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
