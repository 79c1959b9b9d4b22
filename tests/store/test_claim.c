#include "store/claim.h"
#include "support/harness.h"
#include "support/scratch.h"

#include <signal.h>

enum { CROWD = 32 };

static const patience hasty = {.silence_ms = 100, .total_ms = 30000};

// Works for longer than the silence that it allows others. Exits with the claim's state.
static int join_crowd(void *unused)
{
    (void)unused;
    claim turn;
    claim_or_wait("work", (patience){.silence_ms = 1500, .total_ms = 30000}, &turn);
    const bool works = turn.state == CLAIM_HELD && !file_exists("work");
    if (works) {
        os_sleep_ms(2000);
        put_text("work", "done");
    }
    release_claim(&turn);
    assert_true(file_exists("work"));
    return works;
}

static int count_workers_in_crowd(void)
{
    int children[CROWD], workers = 0;
    for (int i = 0; i < CROWD; i++)
        children[i] = start_child(join_crowd, NULL);
    for (int i = 0; i < CROWD; i++) {
        const int worked = finish_child(children[i]);
        assert_in_range(worked, 0, 1);
        workers += worked;
    }
    return workers;
}

static int hold_until_killed(void *unused)
{
    (void)unused;
    claim turn;
    claim_or_wait("work", hasty, &turn);
    put_text("holding", "");
    os_sleep_ms(60000);
    return 1;
}

static int start_holder(void)
{
    const int holder = start_child(hold_until_killed, NULL);
    while (!file_exists("holding"))
        os_sleep_ms(5);
    return holder;
}

static void kill_holder(int holder)
{
    kill(holder, SIGKILL);
    assert_int_equal(finish_child(holder), -SIGKILL);
}

TEST(one_of_a_crowd_succeeds_a_dead_holder_while_the_rest_wait)
{
    kill_holder(start_holder());
    assert_int_equal(count_workers_in_crowd(), 1);
    assert_int_equal(count_files(".", "*.claim"), 0);
}

TEST(a_stopped_holder_loses_the_claim)
{
    const int holder = start_holder();
    kill(holder, SIGSTOP);
    claim turn;
    claim_or_wait("work", hasty, &turn);
    kill_holder(holder);
    assert_int_equal(turn.state, CLAIM_HELD);
    release_claim(&turn);
}

TEST(a_slow_holder_is_waited_for_only_so_long)
{
    const int holder = start_holder();
    claim turn;
    claim_or_wait("work", (patience){.silence_ms = 30000, .total_ms = 100}, &turn);
    kill_holder(holder);
    assert_int_equal(turn.state, CLAIM_UNAVAILABLE);
    release_claim(&turn);
    assert_int_equal(count_files(".", "*.claim"), 1);
}

TEST(where_no_claim_can_be_made_nobody_waits)
{
    claim turn;
    claim_or_wait("no/such/directory", USUAL_PATIENCE, &turn);
    assert_int_equal(turn.state, CLAIM_UNAVAILABLE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        in_scratch(one_of_a_crowd_succeeds_a_dead_holder_while_the_rest_wait),
        in_scratch(a_stopped_holder_loses_the_claim),
        in_scratch(a_slow_holder_is_waited_for_only_so_long),
        in_scratch(where_no_claim_can_be_made_nobody_waits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
