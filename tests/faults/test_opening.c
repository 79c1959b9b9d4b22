// Faults while devices are found, opened and closed, and programs are loaded or compiled.
#include "faults/injector.h"
#include "faults/scene.h"
#include "support/devices/inside.h"
#include "support/scratch.h"

#include <ndcl_cache.h>

// Machine code for NVIDIA's entries would cost a context in each run.
static void open_for_run(ndcl_open_options options)
{
    static driver_quirks quirks;
    options.size = sizeof options;
    ATTEMPT(ndcl_open(&options, &device));
    quirks = *device_behind(device)->physical.quirks;
    quirks.ptx_linker = NULL;
    device_behind(device)->physical.quirks = &quirks;
    stream = ndcl_default_stream(device);
}

// A driver that cannot list its devices is passed over. The fault lasts, so that a later driver
// does not make the search succeed.
static int find_devices_despite_faults(void *unused)
{
    (void)unused;
    enum { MOST_REQUESTS = 200 }; // An exit status holds little more.
    int count, spared = 0;
    do {
        assert_true(spared < MOST_REQUESTS);
        arm_fault(spared++, (fault_kind){CL_OUT_OF_HOST_MEMORY, true});
    } while (ndcl_count_devices(&count));
    disarm_fault();
    if (struck_function()) assert_string_equal(struck_function(), "clGetDeviceIDs");
    return spared;
}

TEST(a_search_for_devices_that_meets_a_fault_fails_and_is_made_again)
{
    assert_true(finish_child(start_child(find_devices_despite_faults, NULL)) > 2);
}

static void reverse_matrix(void)
{
    ndcl_array a = {0};
    ATTEMPT(ndcl_upload(stream, ndcl_new(&a), MATRIX));
    ATTEMPT(ndcl_reverse(stream, a, NDCL_AXES(1)));
    expect_floats(&a, VALUES(3, 2, 1, 6, 5, 4));
}

// A fault must not change how the device is described, or its programs would be other ones.
static void expect_one_program(void)
{
    assert_in_range(count_files("cache", "*.ndcl"), 0, 1);
    assert_int_equal(count_files("cache", "*"), count_files("cache", "*.ndcl"));
}

static void open_hit_and_close(void)
{
    open_for_run((ndcl_open_options){.cache_dir = "cache", .cache_path = "none", .record = "list"});
    reverse_matrix();
    ndcl_close(device);
    expect_one_program();
}

static ndcl_status precompile_reverse(void)
{
    ndcl_manifest *manifest = NULL;
    ndcl_status status = ndcl_create_manifest(&manifest);
    if (!status) status = ndcl_add_manifest_file(manifest, "list");
    if (!status) status = ndcl_add_signature(manifest, "reverse.w4");
    if (!status)
        status = ndcl_precompile(device, manifest, ndcl_count_signatures(manifest) - 1, NULL);
    ndcl_destroy_manifest(manifest);
    return status;
}

static void clear_cache(void)
{
    const ndcl_open_options all = {sizeof all, .cache_dir = "cache", .cache_max = "0"};
    ATTEMPT(ndcl_prune_cache(&all, NULL));
}

static void miss_and_precompile(void)
{
    clear_cache();
    open_for_run((ndcl_open_options){.cache_dir = "cache"});
    reverse_matrix();
    expect_one_program();
    clear_cache();
    ATTEMPT(precompile_reverse());
    assert_int_equal(count_files("cache", "*"), 1);
    ndcl_close(device);
}

TEST(opening_and_the_cache_survive_any_fault)
{
    sweep(open_hit_and_close);
    sweep(miss_and_precompile);
}

static ndcl_status prepare_in_background(const ndcl_manifest *manifest)
{
    const ndcl_status queued = ndcl_prepare_async(device, manifest);
    const ndcl_status built = ndcl_wait_prepared(device);
    return queued ? queued : built;
}

// In cache-only mode a fault cannot bring on a compile.
static void prepare_and_close_with_much_left(void)
{
    ndcl_manifest *manifest;
    ndcl_stream *second;
    ndcl_array a = {0};
    void *pinned;
    open_for_run((ndcl_open_options){.cache_only = 1});
    ATTEMPT(ndcl_create_manifest(&manifest));
    ATTEMPT(ndcl_add_builtins(manifest, "f32", "reverse"));
    ATTEMPT(ndcl_complete_manifest(manifest, device));
    ATTEMPT(prepare_in_background(manifest));
    ndcl_destroy_manifest(manifest);

    ATTEMPT(ndcl_create_stream(device, &second));
    ATTEMPT(ndcl_allocate_pinned(device, &pinned, 100));
    ATTEMPT(ndcl_upload(second, ndcl_new(&a), MATRIX));
    ATTEMPT(ndcl_reverse(second, a, NDCL_AXES(0)));
    ndcl_close(device);
}

TEST(preparing_and_closing_survive_any_fault)
{
    ndcl_manifest *manifest;
    open_scene();
    expect_ok(ndcl_create_manifest(&manifest));
    expect_ok(ndcl_add_builtins(manifest, "f32", "reverse"));
    expect_ok(ndcl_prepare(device, manifest));
    ndcl_destroy_manifest(manifest);
    ndcl_close(device);
    sweep(prepare_and_close_with_much_left);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        // It forks, so it comes before this process starts OpenCL.
        cmocka_unit_test(a_search_for_devices_that_meets_a_fault_fails_and_is_made_again),
        in_scratch(opening_and_the_cache_survive_any_fault),
        cmocka_unit_test(preparing_and_closing_survive_any_fault),
    };
    return cmocka_run_group_tests(tests, NULL, forget_driver_objects);
}
