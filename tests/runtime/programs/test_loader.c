#include "families/reverse/family.h"
#include "runtime/programs/loader.h"
#include "runtime/programs/recipe.h"
#include "support/devices/opening.h"
#include "support/harness.h"
#include "support/scratch.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The linker sends the library's writes here, and leaves the driver's alone.
static _Thread_local size_t free_bytes = SIZE_MAX;
ssize_t __real_write(int file, const void *data, size_t size);
ssize_t __wrap_write(int file, const void *data, size_t size);

ssize_t __wrap_write(int file, const void *data, size_t size)
{
    if (free_bytes == 0) {
        errno = ENOSPC;
        return -1;
    }
    const ssize_t written = __real_write(file, data, size < free_bytes ? size : free_bytes);
    if (written > 0) free_bytes -= (size_t)written;
    return written;
}

static ndcl_status load(const physical_device *device, bool cache_only, loader *source)
{
    const ndcl_open_options settings = {.cache_dir = "cache", .cache_only = cache_only};
    expect_ok(open_loader(device, bare_device()->context, &settings, source));
    executable built = {0};
    const ndcl_status status = load_program(source, reverse_signature(NDCL_F32), &built);
    release_executable(&built);
    close_loader(source);
    return status;
}

TEST(a_new_driver_text_option_or_variable_is_a_miss_with_that_reason)
{
    const physical_device *usual = bare_device()->device;
    loader source;
    expect_ok(load(usual, false, &source));
    expect_ok(load(usual, true, &source));

    physical_device changed[] = {*usual, *usual, *usual, *usual};
    const char *const reasons[] = {"(driver changed", "(kernel text changed",
                                   "(build options changed", "(environment changed"};
    changed[0].info.driver[0] ^= 1;
    changed[1].traits.shape = usual->traits.shape == SHAPE_GPU ? SHAPE_CPU : SHAPE_GPU;
    strcpy(changed[2].build_options, "-cl-opt-disable");
    changed[3].variables = (compiler_variables){"FLAGS=-g"};
    for (int i = 0; i < LENGTH_OF(changed); i++)
        expect_error(load(&changed[i], true, &source), NDCL_ERROR_NOT_CACHED, reasons[i]);
}

TEST(a_sound_entry_that_the_driver_rejects_is_replaced)
{
    const physical_device *device = bare_device()->device;
    recipe wanted;
    store cache;
    expect_ok(make_recipe(device, reverse_signature(NDCL_F32), &wanted));
    expect_ok(open_store(&(ndcl_open_options){.cache_dir = "cache"}, &cache));
    const entry foreign = {.key = wanted.key.text, .binary = {"no driver takes this", 20}};
    expect_ok(write_entry(&cache, wanted.key.file_name, &foreign));
    close_store(&cache);
    free(wanted.text);

    loader source;
    expect_error(load(device, true, &source), NDCL_ERROR_NOT_CACHED, "rejected the entry");
    expect_ok(load(device, false, &source));
    assert_true(source.rejected == 1 && source.compiled == 1);
    expect_ok(load(device, true, &source));
    assert_true(source.rejected == 0 && source.loaded == 1);
}

TEST(on_a_full_disk_the_program_is_built_and_no_part_of_it_is_left)
{
    loader source;
    free_bytes = 1000;
    const ndcl_status status = load(bare_device()->device, false, &source);
    const size_t left = free_bytes;
    free_bytes = SIZE_MAX;
    expect_ok(status);
    assert_true(left == 0 && source.compiled == 1);
    assert_int_equal(count_files("cache", "*"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        in_scratch(a_new_driver_text_option_or_variable_is_a_miss_with_that_reason),
        in_scratch(a_sound_entry_that_the_driver_rejects_is_replaced),
        in_scratch(on_a_full_disk_the_program_is_built_and_no_part_of_it_is_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
