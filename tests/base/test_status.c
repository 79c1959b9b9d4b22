#include "base/status.h"
#include "support/harness.h"

#include <pthread.h>
#include <string.h>

static void *fail_elsewhere(void *began_empty)
{
    *(bool *)began_empty = ndcl_last_error()[0] == '\0';
    set_message("theirs");
    return NULL;
}

TEST(each_thread_has_its_own_message)
{
    set_message("ours");
    bool began_empty = false;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, fail_elsewhere, &began_empty), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_true(began_empty);
    assert_string_equal(ndcl_last_error(), "ours");
}

TEST(blame_prefixes_only_a_failure)
{
    expect_error(blame("source", FAIL(NDCL_ERROR_AXIS, "100%% wrong")), NDCL_ERROR_AXIS, "source");
    expect_ok(blame("destination", NDCL_OK));
    assert_string_equal(ndcl_last_error(), "source: 100% wrong");
}

TEST(a_long_message_is_cut_short)
{
    set_message("%*s", 3 * MESSAGE_CAPACITY, "end");
    assert_int_equal(strlen(ndcl_last_error()), MESSAGE_CAPACITY - 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_thread_has_its_own_message),
        cmocka_unit_test(blame_prefixes_only_a_failure),
        cmocka_unit_test(a_long_message_is_cut_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
