// Fused programs in manifests, in the cache, in the log and in memory.
#include "base/os.h"
#include "scope/device_scopes.h"
#include "support/devices/inside.h"
#include "support/dice.h"
#include "support/scopes.h"
#include "support/scratch.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>

static char logged[1 << 16];

static void keep_line(ndcl_log_level level, const char *line, void *context)
{
    (void)level, (void)context;
    if (strncmp(line, "scope:", 6) != 0 && !strstr(line, "fused")) return;
    const size_t used = strlen(logged);
    snprintf(logged + used, sizeof logged - used, "%s\n", line);
}

static void expect_logged(const char *words)
{
    if (!strstr(logged, words)) fail_case("the log lacks \"%s\":\n%s", words, logged);
}

// A common subexpression, a user's map, and a reduction. Returns its launches.
static uint64_t run_job(ndcl_open_options options, int64_t length)
{
    const ndcl_kernel *halve;
    expect_ok(ndcl_define_map(&halve, "halve(out T y, in T a)", "y = a / 2;", NULL));
    *logged = '\0';
    options.log = NDCL_LOG_DEBUG;
    options.log_callback = keep_line;
    ndcl_device *device = open_with(options);
    ndcl_stream *stream = ndcl_default_stream(device), *scope = begin(stream);
    const ndcl_array twos = array_filled(scope, NDCL_F32, NDCL_SHAPE(length), 2);
    const uint64_t before = launches_of(stream);
    const ndcl_array eights =
        ndcl_add(scope, ndcl_multiply(scope, twos, twos), ndcl_multiply(scope, twos, twos));
    const ndcl_array total = ndcl_reduced(scope, NDCL_SUM, eights, NDCL_ALL_AXES, NULL);
    ndcl_array y = ndcl_add(scope, ndcl_called(scope, halve, NDCL_ARGS(twos)), total);
    expect_ok(ndcl_end_scope(scope, NDCL_KEEP(&y)));
    const uint64_t launches = launches_of(stream) - before;
    expect_result(stream, &y, VALUES((double)(8 * length + 1)));
    ndcl_close(device);
    return launches;
}

static ndcl_manifest *read_manifest(const char *path)
{
    ndcl_manifest *manifest;
    expect_ok(ndcl_create_manifest(&manifest));
    expect_ok(ndcl_add_manifest_file(manifest, path));
    return manifest;
}

static int record_job(void *unused)
{
    (void)unused;
    run_job((ndcl_open_options){.record = "job.manifest", .kernel_shape = NDCL_KERNELS_CPU}, 2);
    return 0;
}

// The job is recorded by another process, so that this one knows only what the manifest says.
TEST(a_manifest_from_a_cpu_serves_the_kernels_of_a_gpu)
{
    assert_int_equal(finish_child(start_child(record_job, NULL)), 0);
    ndcl_manifest *manifest = read_manifest("job.manifest");
    ndcl_open_options options = {
        .kernel_shape = NDCL_KERNELS_GPU, .cache_dir = "shipped", .cache_path = ""};
    ndcl_device *device = open_with(options);
    for (int i = 0; i < ndcl_count_signatures(manifest); i++) {
        const char *name = ndcl_signature_at(manifest, i);
        if (strncmp(name, "fused", 5) == 0 || strncmp(name, "copy", 4) == 0)
            expect_ok(ndcl_precompile(device, manifest, i,
                                      &(ndcl_precompiled){.size = sizeof(ndcl_precompiled)}));
    }
    ndcl_close(device);
    ndcl_destroy_manifest(manifest);

    options.cache_only = 1;
    assert_int_equal(run_job(options, 100), 2);
    expect_logged("fused 4 calls into 3 statements with 1 output: map.multiply.f32 map.add.f32 "
                  "reduce.sum.f32");
    expect_logged("a chain ends at call 5, ndcl_reduce: a reduction ends a chain");
}

static void prepare_own_programs(void)
{
    ndcl_device *device = open_with((ndcl_open_options){0});
    ndcl_stream *scope;
    expect_ok(ndcl_begin_scope(ndcl_default_stream(device), &scope,
                               &(ndcl_scope_options){sizeof(ndcl_scope_options), .unfused = 1}));
    const ndcl_array input = floats(scope, NDCL_SHAPE(1));
    ndcl_subtract(scope, quadruple(scope, input), input);
    expect_ok(ndcl_end_scope(scope, NDCL_KEEP_NONE));
    ndcl_close(device);
}

// Each number gives another chain, of that many additions and subtractions.
static void run_chain(ndcl_stream *stream, ndcl_array one, int number, int length)
{
    ndcl_stream *scope = begin(stream);
    ndcl_array y = one;
    double expected = 1;
    for (int bit = 0; bit < length; bit++) {
        y = (number >> bit & 1 ? ndcl_add : ndcl_subtract)(scope, y, one);
        expected += number >> bit & 1 ? 1 : -1;
    }
    expect_ok(ndcl_end_scope(scope, NDCL_KEEP(&y)));
    expect_result(stream, &y, VALUES(expected));
}

static int64_t heap_bytes(void)
{
    return (int64_t)mallinfo2().uordblks;
}

TEST(thousands_of_chains_with_no_program_run_call_by_call_in_bounded_memory)
{
    prepare_own_programs();
    ndcl_device *device = open_with((ndcl_open_options){.cache_only = 1});
    ndcl_stream *stream = ndcl_default_stream(device);
    const ndcl_array one = floats(stream, NDCL_SHAPE(1));
    int64_t settled = 0;
    for (int number = 0; number < case_count(2048); number++) {
        run_chain(stream, one, number, 11);
        if (number <= 2 * MAX_KNOWN_CHAINS) settled = heap_bytes();
    }
    // A chain that was never forgotten would keep about 8 KiB.
    assert_true(heap_bytes() - settled < 1 << 20);
    assert_int_equal(counters_of(device).compiled, 0);
    ndcl_close(device);
}

TEST(the_least_recent_program_is_unloaded)
{
    ndcl_device *device = open_with((ndcl_open_options){0});
    ndcl_stream *stream = ndcl_default_stream(device);
    const ndcl_array one = floats(stream, NDCL_SHAPE(1));
    expect_ok(ndcl_end_scope(begin(stream), NDCL_KEEP_NONE));
    device_behind(device)->scopes->known.capacity = 2;
    static const int numbers[] = {0, 1, 0, 2, 0, 1}, loads[] = {1, 2, 2, 3, 3, 4};
    for (int i = 0; i < LENGTH_OF(numbers); i++) {
        run_chain(stream, one, numbers[i], 2);
        const ndcl_counters counters = counters_of(device);
        assert_int_equal(counters.compiled + counters.loaded, loads[i]);
    }
    ndcl_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        in_scratch(a_manifest_from_a_cpu_serves_the_kernels_of_a_gpu),
        in_scratch(thousands_of_chains_with_no_program_run_call_by_call_in_bounded_memory),
        in_scratch(the_least_recent_program_is_unloaded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
