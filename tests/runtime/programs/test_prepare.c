#include "support/arrays/literals.h"
#include "support/concurrency.h"
#include "support/devices/opening.h"
#include "support/harness.h"
#include "support/scratch.h"

#include <ndcl_cache.h>

static ndcl_manifest *reversal(void)
{
    ndcl_manifest *manifest;
    expect_ok(ndcl_create_manifest(&manifest));
    expect_ok(ndcl_add_builtins(manifest, "f32", "reverse"));
    return manifest;
}

static uint64_t count_built(ndcl_device *device)
{
    return counters_of(device).compiled + counters_of(device).loaded;
}

static uint64_t count_needed(ndcl_device *device)
{
    ndcl_manifest *manifest = reversal();
    expect_ok(ndcl_complete_manifest(manifest, device));
    const int count = ndcl_count_signatures(manifest);
    ndcl_destroy_manifest(manifest);
    return (uint64_t)count;
}

static void *reverse_something(void *device)
{
    ndcl_stream *stream = ndcl_default_stream(device);
    ndcl_array array = array_counting(stream, NDCL_F32, NDCL_SHAPE(3), 0);
    expect_ok(ndcl_reverse(stream, array, NDCL_ALL_AXES));
    expect_values(stream, array, VALUES(2, 1, 0));
    expect_ok(ndcl_release(&array));
    return NULL;
}

static ndcl_status start(ndcl_status (*prepare)(ndcl_device *, const ndcl_manifest *),
                         ndcl_device *device)
{
    ndcl_manifest *manifest = reversal();
    const ndcl_status status = prepare(device, manifest);
    ndcl_destroy_manifest(manifest);
    return status;
}

TEST(a_prepared_program_is_built_once_and_recorded_only_when_used)
{
    ndcl_device *device = open_with((ndcl_open_options){.record = "list"});
    expect_ok(start(ndcl_prepare, device));
    assert_int_equal(count_built(device), count_needed(device));
    expect_text("list", "ndcl manifest 1\n");
    reverse_something(device);
    assert_int_equal(count_built(device), count_needed(device));
    expect_text("list", "ndcl manifest 1\ncopy.w4\nreverse.w4\n");

    put_text("list", "ndcl manifest 1\ncopy.w1\n"); // As a process that raced with ours might.
    ndcl_close(device);
    expect_text("list", "ndcl manifest 1\ncopy.w1\ncopy.w4\nreverse.w4\n");
}

TEST(threads_share_each_program_with_the_background)
{
    need_concurrency();
    ndcl_device *device = open_with((ndcl_open_options){0});
    expect_ok(start(ndcl_prepare_async, device));
    pthread_t threads[4];
    for (int i = 0; i < LENGTH_OF(threads); i++)
        threads[i] = start_thread(reverse_something, device);
    for (int i = 0; i < LENGTH_OF(threads); i++)
        pthread_join(threads[i], NULL);
    expect_ok(ndcl_wait_prepared(device));
    assert_int_equal(count_built(device), count_needed(device));
    ndcl_close(device);
}

TEST(a_failure_in_the_background_is_reported_once)
{
    ndcl_device *device = open_with((ndcl_open_options){.cache_dir = "empty", .cache_only = 1});
    expect_ok(start(ndcl_prepare_async, device));
    expect_error(ndcl_wait_prepared(device), NDCL_ERROR_NOT_CACHED, "reverse.w4: not in the cache");
    expect_ok(ndcl_wait_prepared(device));
    ndcl_close(device);
    assert_false(file_exists("empty"));
}

TEST(closing_drops_the_rest_of_the_queue)
{
    ndcl_device *device = open_with((ndcl_open_options){.cache_dir = "cache"});
    ndcl_manifest *manifest = reversal();
    expect_ok(ndcl_add_builtins(manifest, NULL, NULL));
    expect_ok(ndcl_prepare_async(device, manifest));
    ndcl_close(device);
    assert_true(count_files("cache", "*") < ndcl_count_signatures(manifest));
    assert_int_equal(count_files("cache", "*.claim"), 0);
    ndcl_destroy_manifest(manifest);
}

TEST(trouble_with_the_cache_is_not_the_callers_latest_error)
{
    put_text("file", "");
    ndcl_device *device = open_with((ndcl_open_options){.cache_dir = "file/cache"});
    expect_error(ndcl_wait_prepared(NULL), NDCL_ERROR_ARGUMENT, "device is null");
    reverse_something(device);
    assert_string_equal(ndcl_last_error(), "ndcl_wait_prepared: device is null");
    ndcl_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        in_scratch(a_prepared_program_is_built_once_and_recorded_only_when_used),
        in_scratch(threads_share_each_program_with_the_background),
        in_scratch(a_failure_in_the_background_is_reported_once),
        in_scratch(closing_drops_the_rest_of_the_queue),
        in_scratch(trouble_with_the_cache_is_not_the_callers_latest_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
