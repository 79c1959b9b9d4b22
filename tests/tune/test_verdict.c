#include "support/harness.h"
#include "tune/verdict.h"

// The challenger takes `ratio` of the holder's time, give or take `noise` of that.
static match times_of(double ratio, double noise)
{
    match times;
    for (int i = 0; i < ROUNDS; i++) {
        times.holder_ms[i] = 1 + i; // Drift affects both alike.
        times.challenger_ms[i] = (1 + i) * ratio * (1 + noise * (2.0 * i / (ROUNDS - 1) - 1));
    }
    return times;
}

TEST(a_gain_counts_only_beyond_the_noise_and_two_percent)
{
    assert_true(challenger_wins((match[]){times_of(0.95, 0.01), times_of(1, 0.01)}, 2));
    assert_false(challenger_wins((match[]){times_of(0.95, 0.2)}, 1));
    assert_false(challenger_wins((match[]){times_of(0.99, 0)}, 1));
    assert_false(challenger_wins((match[]){times_of(1, 0)}, 1));
}

TEST(a_loss_must_be_small_and_far_outweighed)
{
    assert_false(challenger_wins((match[]){times_of(0.95, 0), times_of(1.02, 0)}, 2));
    assert_true(challenger_wins((match[]){times_of(0.8, 0), times_of(1.02, 0)}, 2));
    assert_false(challenger_wins((match[]){times_of(0.5, 0), times_of(1.05, 0)}, 2));
    assert_false(challenger_wins((match[]){times_of(0.5, 0), times_of(1.1, 0.5)}, 2));
}

TEST(one_disturbed_round_decides_nothing)
{
    match times = times_of(1, 0);
    times.holder_ms[3] *= 50;
    assert_false(challenger_wins(&times, 1));
    times = times_of(0.9, 0);
    times.challenger_ms[3] *= 50;
    assert_true(challenger_wins(&times, 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gain_counts_only_beyond_the_noise_and_two_percent),
        cmocka_unit_test(a_loss_must_be_small_and_far_outweighed),
        cmocka_unit_test(one_disturbed_round_decides_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
