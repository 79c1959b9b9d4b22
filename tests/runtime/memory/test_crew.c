#include "runtime/memory/crew.h"
#include "support/harness.h"

typedef struct {
    crew *owner;
    pthread_barrier_t all_here;
    int calls;
} meeting;

// It ends only if every thread that was asked for takes part.
static void meet(void *work)
{
    pthread_barrier_wait(&((meeting *)work)->all_here);
}

TEST(each_task_gets_the_helpers_that_it_asks_for)
{
    crew team;
    open_crew(&team);
    const int sizes[] = {0, 2, 1, MAX_HELPERS, 3};
    for (int i = 0; i < LENGTH_OF(sizes); i++) {
        meeting work;
        pthread_barrier_init(&work.all_here, NULL, (unsigned)sizes[i] + 1);
        work_together(&team, sizes[i], meet, &work);
        pthread_barrier_destroy(&work.all_here);
    }
    assert_int_equal(team.started, MAX_HELPERS);
    close_crew(&team);
}

static void count_call(void *work)
{
    ((meeting *)work)->calls++;
}

static void ask_again(void *work)
{
    work_together(((meeting *)work)->owner, MAX_HELPERS, count_call, work);
}

TEST(a_second_task_is_done_by_its_caller_alone)
{
    crew team;
    open_crew(&team);
    meeting work = {.owner = &team};
    work_together(&team, 0, ask_again, &work);
    assert_int_equal(work.calls, 1);
    assert_int_equal(team.started, 0);
    close_crew(&team);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_task_gets_the_helpers_that_it_asks_for),
        cmocka_unit_test(a_second_task_is_done_by_its_caller_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
