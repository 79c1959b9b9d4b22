// Finding the user's line in the logs of compilers that spell a place differently.
#include "base/status.h"
#include "declared/text/build_log.h"
#include "support/harness.h"

#include <ndcl_kernel.h>
#include <string.h>

static const char program[] = "#line 1 \"common.cl\"\n"
                              "ours;\n"
                              "#line 1 \"body\"\n"
                              "u += 1;\n"
                              "u *= twice;\n"
                              "\n";

static bool quotes_second_line(const char *log)
{
    const ndcl_kernel *kernel;
    expect_ok(ndcl_define_map(&kernel, "inout T u", "u += 1;\nu *= twice;", NULL));
    set_message("%s", log);
    quote_failed_line((signature){.kernel = kernel}, program);
    if (strcmp(ndcl_last_error(), log) == 0) return false;
    assert_non_null(strstr(ndcl_last_error(), "body, line 2:\n    u *= twice;\n         ^\n"));
    return true;
}

TEST(the_line_is_found_whether_or_not_the_compiler_follows_line_marks)
{
    assert_true(quotes_second_line("error: body:2:6: undeclared"));
    assert_true(quotes_second_line("<kernel>:5:6: error: undeclared"));
    assert_true(quotes_second_line("input.cl:5:6: error: undeclared"));
}

TEST(an_error_in_our_text_or_the_compilers_own_quotes_nothing)
{
    assert_false(quotes_second_line("common.cl:1:1: error: undeclared"));
    assert_false(quotes_second_line("input.cl:2:1: error: undeclared"));
    assert_false(quotes_second_line("opencl-c.h:9000:1: error: redefined"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_line_is_found_whether_or_not_the_compiler_follows_line_marks),
        cmocka_unit_test(an_error_in_our_text_or_the_compilers_own_quotes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
