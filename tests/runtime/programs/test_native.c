// The device is made to look like NVIDIA's. Its own binary stands for both the PTX and the cubin.
#include "families/reverse/family.h"
#include "runtime/programs/fake_cuda.h"
#include "runtime/programs/loader.h"
#include "runtime/programs/recipe.h"
#include "support/devices/opening.h"
#include "support/harness.h"
#include "support/scratch.h"

#include <stdlib.h>
#include <string.h>

static physical_device device;
static driver_quirks quirks;
static fake_cuda_state *cuda;
static recipe wanted;
static store cache;
static blob good;
static const blob bad = {"no driver takes this", 20}, none = {0};

static void open_test_loader(loader *source, bool cache_only)
{
    const ndcl_open_options settings = {.cache_dir = "cache", .cache_only = cache_only};
    expect_ok(open_loader(&device, bare_device()->context, &settings, source));
}

static void disguise_device(void)
{
    device = *bare_device()->device;
    quirks = *device.quirks;
    quirks.ptx_linker = FAKE_CUDA;
    device.quirks = &quirks;
    if (!good.data) {
        executable built;
        expect_ok(make_recipe(&device, reverse_signature(NDCL_F32), &wanted));
        expect_ok(build_text(bare_device(), wanted.text, &wanted.specs, &built));
        expect_ok(extract_binary(&built, &good));
        release_executable(&built);
    }
    close_store(&cache);
    expect_ok(open_store(&(ndcl_open_options){.cache_dir = "cache"}, &cache));
    cuda = os_find_function(FAKE_CUDA, "fake_cuda");
    *cuda = (fake_cuda_state){.cubin = good.data, .cubin_size = good.size};
    memcpy(cuda->uuid, device.uuid, sizeof cuda->uuid);
}

static void put_entry(blob ptx, blob native, bool awaits_native)
{
    expect_ok(write_entry(&cache, wanted.key.file_name,
                          &(entry){wanted.key.text, ptx, native, awaits_native}));
}

static void expect_entry(blob native, bool awaits_native)
{
    blob file;
    entry stored = {0};
    expect_ok(read_entry(&cache, WRITABLE_DIR, wanted.key.file_name, &file, &stored));
    assert_true(stored.binary.size > bad.size);
    assert_int_equal(stored.native.size, native.size);
    assert_int_equal(stored.awaits_native, awaits_native);
    free(file.data);
}

// One process's life.
static void expect_load(bool cache_only, int compiled, int rejected)
{
    loader source;
    executable built;
    open_test_loader(&source, cache_only);
    expect_ok(load_program(&source, wanted.id, &built));
    release_executable(&built);
    close_loader(&source);
    assert_int_equal(source.compiled, compiled);
    assert_int_equal(source.loaded, !compiled);
    assert_int_equal(source.rejected, rejected);
    assert_true(cuda->contexts == 0 && cuda->modules == 0 && cuda->links == 0 &&
                cuda->current == 0);
}

TEST(a_compiled_entry_has_native_code_by_the_time_the_device_closes)
{
    disguise_device();
    expect_load(false, 1, 0);
    expect_entry(good, false);
    expect_load(false, 0, 0);
    assert_int_equal(cuda->contexts_made, 1);
}

TEST(an_entry_that_grows_by_its_native_code_evicts_an_older_one)
{
    const char *older = "cache/older-0123456789abcdef0123456789abcdef.ndcl";
    disguise_device();
    expect_load(false, 1, 0);
    file_facts complete;
    assert_int_equal(
        os_examine(entry_path(&cache, WRITABLE_DIR, wanted.key.file_name).text, &complete), 0);
    put_entry(good, none, true);
    put_text(older, "Less than the native code.");
    set_age(older, 100);

    loader source;
    executable built;
    open_test_loader(&source, false);
    source.cache.limit = complete.size + 1;
    expect_ok(load_program(&source, wanted.id, &built));
    release_executable(&built);
    close_loader(&source);
    expect_entry(good, false);
    assert_false(file_exists(older));
}

TEST(native_code_is_tried_before_the_ptx)
{
    disguise_device();
    put_entry(bad, good, false);
    expect_load(false, 0, 0);
    assert_int_equal(cuda->calls, 0);
}

TEST(rejected_native_code_falls_back_to_the_ptx_and_is_replaced)
{
    disguise_device();
    put_entry(good, bad, false);
    expect_load(false, 0, 1);
    expect_entry(good, false);
}

TEST(rejected_ptx_falls_back_to_the_source_and_is_replaced)
{
    disguise_device();
    put_entry(bad, bad, false);
    expect_load(false, 1, 2);
    expect_entry(good, false);
}

TEST(an_entry_left_without_native_code_is_completed_unless_in_cache_only_mode)
{
    disguise_device();
    put_entry(good, none, true);
    expect_load(true, 0, 0);
    assert_int_equal(cuda->calls, 0);
    expect_load(false, 0, 0);
    expect_entry(good, false);
}

TEST(a_cubin_that_the_driver_refuses_is_neither_stored_nor_made_again)
{
    disguise_device();
    cuda->cubin = bad.data;
    cuda->cubin_size = bad.size;
    put_entry(good, none, true);
    expect_load(false, 0, 0);
    expect_load(false, 0, 0);
    expect_entry(none, false);
    assert_int_equal(cuda->cubins_made, 1);
}

TEST(each_kernel_is_linked_with_the_registers_of_a_whole_program)
{
    disguise_device();
    char ptx[] = ".entry tiny(\n)\n{\n}\n.func helper()\n{\n}\n"
                 ".entry one_that_has_a_name_of_forty_one_letters_(\n)\n.reqntid 64\n{\n}\n";
    cuda_linker *linker;
    blob cubin;
    expect_ok(open_cuda_linker(&device, &linker));
    expect_ok(make_cubin(linker, (blob){ptx, sizeof ptx}, &cubin));
    close_cuda_linker(linker);
    free(cubin.data);
    assert_string_equal(cuda->linked, ".entry tiny(\n)\n.maxnreg 32\n{\n}\n.func helper()\n{\n}\n"
                                      ".entry one_that_has_a_name_of_forty_one_letters_(\n)\n"
                                      ".reqntid 64\n.maxnreg 64\n{\n}\n");
}

TEST(a_failure_of_any_cuda_call_leaves_the_ptx_in_use)
{
    disguise_device();
    do {
        put_entry(good, none, true);
        cuda->calls = cuda->contexts_made = 0;
        cuda->failing_call++;
        expect_load(false, 0, 0);
        if (cuda->calls == cuda->failing_call) expect_entry(none, cuda->contexts_made == 0);
    } while (cuda->calls >= cuda->failing_call);
    expect_entry(good, false);
}

TEST(precompiling_waits_for_native_code_and_tells_when_there_is_none)
{
    disguise_device();
    put_entry(good, none, true);
    loader source;
    ndcl_precompiled outcome;
    open_test_loader(&source, false);
    quirks.ptx_linker = "./no-such-library.so";
    expect_ok(store_program(&source, wanted.id, &outcome));
    assert_true(outcome.lacks_native);

    quirks.ptx_linker = FAKE_CUDA;
    expect_ok(store_program(&source, wanted.id, &outcome));
    assert_false(outcome.lacks_native);
    expect_entry(good, false);
    close_loader(&source);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        in_scratch(a_compiled_entry_has_native_code_by_the_time_the_device_closes),
        in_scratch(an_entry_that_grows_by_its_native_code_evicts_an_older_one),
        in_scratch(native_code_is_tried_before_the_ptx),
        in_scratch(rejected_native_code_falls_back_to_the_ptx_and_is_replaced),
        in_scratch(rejected_ptx_falls_back_to_the_source_and_is_replaced),
        in_scratch(an_entry_left_without_native_code_is_completed_unless_in_cache_only_mode),
        in_scratch(a_cubin_that_the_driver_refuses_is_neither_stored_nor_made_again),
        in_scratch(each_kernel_is_linked_with_the_registers_of_a_whole_program),
        in_scratch(a_failure_of_any_cuda_call_leaves_the_ptx_in_use),
        in_scratch(precompiling_waits_for_native_code_and_tells_when_there_is_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
