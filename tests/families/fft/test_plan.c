#include "families/fft/factors.h"
#include "families/fft/plan.h"
#include "support/devices/any_sizes.h"
#include "support/devices/paper.h"
#include "support/dice.h"
#include "support/harness.h"

#include <inttypes.h>

static void check_split(int type, int64_t length, int64_t lines, crossing across,
                        const device_traits *traits)
{
    const sweep_list sweeps = split_line(type, length, lines, across, traits);
    int64_t product = 1;
    for (int sweep = 0; sweep < sweeps.count; sweep++) {
        const int factor = sweeps.length[sweep];
        product *= factor;
        for (crossing each = ALONG_BOTH; each <= ACROSS_BOTH; each++) {
            if ((sweeps.count > 1 || each == across) &&
                !choose_tile(type, factor, each, traits).lines)
                fail_case("%d, of %" PRId64 ", fits no tile", factor, length);
        }
        int64_t of_radices = 1;
        for (uint64_t radices = choose_radices(factor, traits->shape); radices;
             radices >>= RADIX_BITS)
            of_radices *= first_radix(radices);
        assert_int_equal(of_radices, factor);
    }
    assert_int_equal(product, length);
}

TEST(any_smooth_length_splits_into_sweeps_that_fit_any_device_and_sizes)
{
    for (int seed = 0; seed < case_count(3000); seed++) {
        begin_case(seed);
        const int device = (int)roll(0, PAPER_GPUS);
        device_traits traits = device < PAPER_GPUS ? paper_gpus[device].traits : paper_cpu.traits;
        static tuned_sizes sizes[2];
        if (one_in(4)) traits.local_bytes = 32 << 10;
        if (seed % 100 < 2)
            draw_tuned_sizes(seed % 2 ? paper_cpu.traits : paper_gpus[0].traits, (uint64_t)seed,
                             &sizes[seed % 2]);
        if (one_in(2)) traits.tuned = &sizes[traits.shape];

        const int64_t most = INT64_C(1) << roll(1, 40),
                      largest = one_in(2) ? roll(2, 7) : LARGEST_RADIX;
        int64_t length = 1;
        for (int64_t factor = roll(2, largest); length * factor <= most;
             factor = one_in(2) ? factor : roll(2, largest))
            length *= factor;
        check_split(one_in(2) ? NDCL_F32 : NDCL_F64, length, roll(1, 9), (crossing)roll(0, 2),
                    &traits);
    }
}

TEST(a_length_with_a_large_prime_becomes_a_fast_one_of_at_least_twice_its_size)
{
    assert_int_equal(swept_length(61 * 59 << 10), 61 * 59 << 10);
    assert_int_equal(swept_length(67), 144);
    assert_int_equal(swept_length(4099), 9216);
    for (int64_t least = 1; least < 5000; least++)
        assert_in_range(find_fast_length(least), least, least + least / 4);
}

static void expect_sweeps(ndcl_shape shape, int axis, const char *first_strategy, int count)
{
    const ndcl_array array = paper_array(NDCL_C64, shape);
    const line_transform job = {NDCL_F32, axis, .length = shape.length[axis], .scale = 1};
    const sweep_list sweeps = plan_sweeps(&job, &array, &array, &paper_gpus[0].traits);
    launch_plan plan;
    expect_ok(plan_sweep(&plan, &job, &sweeps, 0, &array, &array, &paper_gpus[0].traits));
    assert_int_equal(sweeps.count, count);
    assert_string_equal(plan.strategy, first_strategy);
    assert_int_equal(plan.program.wide, ndcl_count(array) >= INT32_MAX);
}

TEST(a_gpu_sweeps_as_seldom_as_whole_sectors_allow)
{
    expect_sweeps(NDCL_SHAPE(100, 4096), 1, "long power of two", 1);
    expect_sweeps(NDCL_SHAPE(100, 1000), 1, "mixed radices", 1);
    expect_sweeps(NDCL_SHAPE(1000, 100), 0, "mixed radices", 2);
    expect_sweeps(NDCL_SHAPE(100, 32768), 1, "power of two", 2);
    expect_sweeps(NDCL_SHAPE(1 << 20, 2048), 1, "power of two", 1);
    expect_sweeps(NDCL_SHAPE(1 << 24), 0, "power of two", 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_smooth_length_splits_into_sweeps_that_fit_any_device_and_sizes),
        cmocka_unit_test(a_length_with_a_large_prime_becomes_a_fast_one_of_at_least_twice_its_size),
        cmocka_unit_test(a_gpu_sweeps_as_seldom_as_whole_sectors_allow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
