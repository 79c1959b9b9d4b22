#include "runtime/settings.h"
#include "support/harness.h"

#include <stdlib.h>

static void set_variables(void)
{
    const char *const variables[][2] = {{"NDCL_DEVICE", "gpu"},     {"NDCL_CACHE_DIR", "dir"},
                                        {"NDCL_CACHE_PATH", "a:b"}, {"NDCL_CACHE_MAX", "5M"},
                                        {"NDCL_CACHE_ONLY", "1"},   {"NDCL_RECORD", "list"},
                                        {"NDCL_LOG", "debug"}};
    for (int i = 0; i < LENGTH_OF(variables); i++)
        setenv(variables[i][0], variables[i][1], true);
}

TEST(the_environment_fills_what_the_options_leave_open)
{
    set_variables();
    ndcl_open_options settings;
    expect_ok(resolve_settings(NULL, &settings));
    assert_string_equal(settings.device, "gpu");
    assert_string_equal(settings.cache_dir, "dir");
    assert_string_equal(settings.cache_path, "a:b");
    assert_string_equal(settings.cache_max, "5M");
    assert_string_equal(settings.record, "list");
    assert_int_equal(settings.cache_only, 1);
    assert_int_equal(settings.log, NDCL_LOG_DEBUG);
}

TEST(an_option_wins_over_its_variable_even_to_turn_it_off)
{
    set_variables();
    const ndcl_open_options given = {sizeof given,        .device = "cpu",  .cache_dir = "mine",
                                     .log = NDCL_LOG_OFF, .cache_only = -1, .cache_path = "",
                                     .cache_max = "1K",   .record = ""};
    ndcl_open_options settings;
    expect_ok(resolve_settings(&given, &settings));
    assert_string_equal(settings.device, "cpu");
    assert_string_equal(settings.cache_dir, "mine");
    assert_string_equal(settings.cache_max, "1K");
    assert_null(settings.cache_path);
    assert_null(settings.record);
    assert_int_equal(settings.cache_only, 0);
    assert_int_equal(settings.log, NDCL_LOG_OFF);
}

TEST(an_unknown_value_is_refused_by_name)
{
    set_variables();
    ndcl_open_options settings;
    expect_error(resolve_settings(&(ndcl_open_options){sizeof settings, .log = 4}, &settings),
                 NDCL_ERROR_ARGUMENT, "options.log is 4");
    setenv("NDCL_LOG", "loud", true);
    expect_error(resolve_settings(NULL, &settings), NDCL_ERROR_ARGUMENT, "NDCL_LOG is \"loud\"");
    setenv("NDCL_CACHE_ONLY", "yes", true);
    expect_error(resolve_settings(NULL, &settings), NDCL_ERROR_ARGUMENT, "NDCL_CACHE_ONLY");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_environment_fills_what_the_options_leave_open),
        cmocka_unit_test(an_option_wins_over_its_variable_even_to_turn_it_off),
        cmocka_unit_test(an_unknown_value_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
