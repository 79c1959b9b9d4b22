// The text alone. tools/check-drivers runs it on the driver that needs it.
#include "program/parameter_copies.h"
#include "support/harness.h"

#include <stdlib.h>
#include <string.h>

static int count_of(const char *words, const char *text)
{
    int count = 0;
    for (; (text = strstr(text, words)); text++)
        count++;
    return count;
}

TEST(each_of_our_kernels_makes_copies_and_a_users_text_stays)
{
#define USERS_TEXT "#undef KERNEL_OF\n/*\nKERNEL_OF(theirs) */\n"
    char *text =
        strdup("\nKERNEL_OF(1) first(flat p, argument_block given)\n{\n    if (a) {\n"
               "    }\n}\n"
               "\nKERNEL_OF(1)\nsecond(flat p, argument_block given)\n{\n    b;\n}\n" USERS_TEXT);
    expect_ok(add_parameter_copies(&text));
    assert_int_equal(count_of(" p = ndcl_passed0;", text), 2);
    assert_int_equal(count_of(" given = ndcl_passed1;", text), 2);
    assert_int_equal(count_of(private_padding, text), 2);
    assert_string_equal(text + strlen(text) - strlen(USERS_TEXT), USERS_TEXT);
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_of_our_kernels_makes_copies_and_a_users_text_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
