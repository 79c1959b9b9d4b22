#include "support/devices/opening.h"
#include "support/harness.h"
#include "support/scratch.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

static const kernel_list specs = {
    {{"set", 1, sizeof(cl_int), .group_size = 1, .small_grid = true}}};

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

static int build_with_small_files(void *driver)
{
    executable built;
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4096, 4096});
    return (int)build_text(driver, "", &specs, &built);
}

TEST(pocl_is_not_asked_to_compile_without_room_in_its_cache)
{
    compiler driver = *bare_device();
    physical_device pocl = *driver.device;
    pocl.quirks = find_quirks("Portable Computing Language");
    driver.device = &pocl;
    assert_int_equal(finish_child(start_child(build_with_small_files, &driver)), NDCL_ERROR_FILE);

    put_text("file", "");
    setenv("POCL_CACHE_DIR", "file/cache", true);
    executable built;
    expect_error(build_text(&driver, "", &specs, &built), NDCL_ERROR_FILE,
                 "in file/cache: Not a directory; make room there, or set POCL_CACHE_DIR");

    setenv("POCL_CACHE_DIR", "cleaned/away", true);
    expect_ok(pocl.quirks->check_can_build());
    assert_true(file_exists("cleaned/away"));
    assert_int_equal(count_files("cleaned/away", "??????"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        in_scratch(a_fault_in_the_text_comes_with_the_drivers_words),
        in_scratch(warnings_stay_off_standard_error),
        in_scratch(pocl_is_not_asked_to_compile_without_room_in_its_cache),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
