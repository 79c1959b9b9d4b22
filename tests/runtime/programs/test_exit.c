#include "support/devices/opening.h"
#include "support/harness.h"
#include "support/scratch.h"

#include <ndcl_cache.h>
#include <stdlib.h>

static int exit_while_compiling(void *unused)
{
    (void)unused;
    static ndcl_device *device;
    ndcl_manifest *manifest;
    setenv("POCL_CACHE_DIR", os_absolute_path("driver").text, true);
    device = open_with((ndcl_open_options){.cache_dir = "cache"});
    expect_ok(ndcl_create_manifest(&manifest));
    expect_ok(ndcl_add_builtins(manifest, "f32", "reverse"));
    expect_ok(ndcl_prepare_async(device, manifest));
    ndcl_destroy_manifest(manifest);
    while (count_files("cache", "*") == 0)
        os_sleep_ms(1);
    os_sleep_ms(100); // Well into the compiler.
    exit(7);
}

TEST(exiting_during_a_background_compile_finishes_it_and_keeps_the_exit_status)
{
    assert_int_equal(finish_child(start_child(exit_while_compiling, NULL)), 7);
    assert_int_equal(count_files("cache", "reverse.w4-*.ndcl"), 1);
    assert_int_equal(count_files("cache", "*.claim"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        in_scratch(exiting_during_a_background_compile_finishes_it_and_keeps_the_exit_status),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
