#include "support/harness.h"
#include "support/opening.h"
#include "support/scratch.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static const kernel_list specs = {{{"set", 1, sizeof(cl_int), 1, .small_grid = true}}};

TEST(a_fault_in_the_text_comes_with_the_drivers_words)
{
    executable built;
    expect_error(build_text(bare_device(),
                            "kernel void set(global int *a, int b) { *a = nonesuch; }", &specs,
                            &built),
                 NDCL_ERROR_COMPILE, "nonesuch");
    assert_null(built.handle);
}

TEST(warnings_stay_off_standard_error)
{
    // The date keeps the text out of the driver's own cache.
    char text[256];
    snprintf(text, sizeof text, "kernel void set(global int *a, int b) { b == 1; *a = %.0f; }",
             os_date());
    const compiler *driver = bare_device();
    const int saved = dup(STDERR_FILENO), capture = open("stderr", O_WRONLY | O_CREAT, 0600);
    dup2(capture, STDERR_FILENO);
    executable built;
    const ndcl_status status = build_text(driver, text, &specs, &built);
    dup2(saved, STDERR_FILENO);
    close(saved);
    close(capture);

    expect_ok(status);
    release_executable(&built);
    expect_text("stderr", "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        in_scratch(a_fault_in_the_text_comes_with_the_drivers_words),
        in_scratch(warnings_stay_off_standard_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
