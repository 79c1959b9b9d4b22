// Eight threads at once. `tools/check --threads` runs this under ThreadSanitizer.
#include "load/mixed.h"
#include "runtime/memory/transfer.h"
#include "support/arrays/literals.h"
#include "support/concurrency.h"
#include "support/devices/inside.h"
#include "support/devices/opening.h"
#include "support/harness.h"
#include "support/scratch.h"

#include <ndcl_kernel.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { THREADS = 8, ROUNDS = 100 };

static ndcl_device *device;

static struct {
    void (*body)(int thread);
    pthread_barrier_t start;
    pthread_t threads[THREADS];
    int numbers[THREADS];
} crowd;

static void *run_body(void *number)
{
    pthread_barrier_wait(&crowd.start);
    crowd.body(*(int *)number);
    return NULL;
}

static void start_threads(void (*body)(int thread))
{
    crowd.body = body;
    pthread_barrier_init(&crowd.start, NULL, THREADS);
    for (int i = 0; i < THREADS; i++) {
        crowd.numbers[i] = i;
        crowd.threads[i] = start_thread(run_body, &crowd.numbers[i]);
    }
}

static void join_threads(void)
{
    for (int i = 0; i < THREADS; i++)
        pthread_join(crowd.threads[i], NULL);
    pthread_barrier_destroy(&crowd.start);
}

// Each time on a fresh device, so that the threads also race to load its programs.
static void share_a_device(void (*body)(int thread))
{
    device = open_with((ndcl_open_options){.record = "list"});
    start_threads(body);
    join_threads();
    assert_int_equal(memory_of(device).in_use, 0);
    ndcl_close(device);
}

static void reverse_something(ndcl_stream *stream, int first)
{
    ndcl_array a = array_counting(stream, NDCL_F32, NDCL_SHAPE(3), first);
    expect_ok(ndcl_reverse(stream, a, NDCL_AXES(0)));
    expect_values(stream, a, VALUES(first + 2, first + 1, first));
    expect_ok(ndcl_release(&a));
}

static void use_own_device(int thread)
{
    ndcl_device *own = open_with((ndcl_open_options){.record = "list"});
    reverse_something(ndcl_default_stream(own), thread);
    ndcl_close(own);
}

TEST(threads_open_and_close_devices_of_their_own)
{
    start_threads(use_own_device);
    join_threads();
    expect_text("list", "ndcl manifest 1\ncopy.w4\nreverse.w4\n");
}

static void run_rounds(ndcl_stream *stream, int thread)
{
    for (int round = 0; round < ROUNDS; round++) {
        run_mixed_round(device, stream, thread * ROUNDS + round);
        assert_true(counters_of(device).launches > 0);
        assert_true(memory_of(device).peak_in_use > 0);
    }
}

static void use_own_stream(int thread)
{
    ndcl_stream *stream;
    expect_ok(ndcl_create_stream(device, &stream));
    run_rounds(stream, thread);
    ndcl_destroy_stream(stream);
}

TEST(threads_share_a_device_with_streams_of_their_own)
{
    share_a_device(use_own_stream);
}

static void use_default_stream(int thread)
{
    run_rounds(ndcl_default_stream(device), thread);
}

TEST(threads_share_one_stream)
{
    share_a_device(use_default_stream);
}

static ndcl_array contested;
static atomic_int releases;

// An array that was released too early would show another's values.
static void read_until_released(int thread)
{
    ndcl_stream *stream;
    ndcl_array copy = {0}, owner = contested;
    expect_ok(ndcl_create_stream(device, &stream));
    ndcl_status status;
    for (int round = 0; !(status = ndcl_copy(stream, ndcl_new(&copy), contested)); round++) {
        expect_values(stream, copy, VALUES(7));
        expect_ok(ndcl_release(&copy));
        if (round == ROUNDS / 10) releases += ndcl_release(&owner) == NDCL_OK;
        reverse_something(stream, thread);
    }
    expect_error(status, NDCL_ERROR_HANDLE, "released");
    ndcl_destroy_stream(stream);
}

TEST(an_array_that_one_thread_releases_is_right_or_refused_in_the_others)
{
    device = open_with((ndcl_open_options){0});
    contested = array_filled(ndcl_default_stream(device), NDCL_F32, NDCL_SHAPE(3), 7);
    expect_ok(ndcl_wait(ndcl_default_stream(device)));
    start_threads(read_until_released);
    join_threads();
    assert_int_equal(releases, 1);
    assert_int_equal(memory_of(device).in_use, 0);
    ndcl_close(device);
}

static void transfer_much(int thread)
{
    const ndcl_shape shape = NDCL_SHAPE(TRANSFER_SPLIT_BYTES / 8);
    uint64_t *data = allocate_items(TRANSFER_SPLIT_BYTES, 1);
    ndcl_stream *stream;
    ndcl_array a = {0};
    expect_ok(ndcl_create_stream(device, &stream));
    memset(data, thread + 1, TRANSFER_SPLIT_BYTES);
    const uint64_t sent = *data;
    expect_ok(ndcl_upload(stream, ndcl_new(&a), ndcl_host(data, NDCL_U64, shape)));
    memset(data, 0, TRANSFER_SPLIT_BYTES);
    expect_ok(ndcl_download(stream, ndcl_host(data, NDCL_U64, shape), a));
    for (int64_t i = 0; i < shape.length[0]; i += 509)
        assert_int_equal(data[i], sent);
    free(data);
}

TEST(threads_share_the_staging_area)
{
    device = open_with((ndcl_open_options){0});
    device_behind(device)->physical.info.shares_host_memory = false;
    device_behind(device)->transfers.staging.bytes_missed = TRANSFER_PIN_AFTER_BYTES;
    start_threads(transfer_much);
    join_threads();
    assert_true(memory_of(device).pinned > 0);
    ndcl_close(device);
}

static struct {
    atomic_bool stops_next_build;
    sem_t reached, opened;
} gate;

__typeof__(clBuildProgram) __real_clBuildProgram, __wrap_clBuildProgram;

cl_int __wrap_clBuildProgram(cl_program handle, cl_uint count, const cl_device_id *ids,
                             const char *options, void(CL_CALLBACK *notify)(cl_program, void *),
                             void *argument)
{
    if (atomic_exchange(&gate.stops_next_build, false)) {
        sem_post(&gate.reached);
        sem_wait(&gate.opened);
    }
    return __real_clBuildProgram(handle, count, ids, options, notify, argument);
}

// No other test has this kernel, so the shared cache lacks it.
static const ndcl_kernel *define_novelty(void)
{
    const ndcl_kernel *kernel;
    expect_ok(ndcl_define_map(&kernel, "novelty(out f32 y, f32 x)", "y = -x;", NULL));
    return kernel;
}

static void call_novelty(int thread)
{
    ndcl_stream *stream = ndcl_default_stream(device);
    if (thread % 2) expect_ok(ndcl_create_stream(device, &stream));
    if (thread == 0) {
        ndcl_manifest *manifest;
        expect_ok(ndcl_create_manifest(&manifest));
        expect_ok(ndcl_add_kernel(manifest, define_novelty(), NULL));
        expect_ok(ndcl_prepare_async(device, manifest));
        ndcl_destroy_manifest(manifest);
    }
    ndcl_array y = array_filled(stream, NDCL_F32, NDCL_SHAPE(5), 1);
    expect_ok(ndcl_call(stream, define_novelty(), NDCL_ARGS(y, ndcl_integer(thread))));
    expect_values(stream, y, VALUES(-thread));
    expect_ok(ndcl_release(&y));
}

static void count_compiles(ndcl_log_level level, const char *line, void *count)
{
    (void)level;
    *(atomic_int *)count +=
        strstr(line, "novelty") && strstr(line, "compiled in") && !strstr(line, ".wide");
}

TEST(threads_that_race_for_a_program_compile_it_once_and_hold_up_no_other_work)
{
    atomic_int compiles = 0;
    ndcl_cache_info shared = {.size = sizeof shared};
    expect_ok(ndcl_describe_cache(NULL, &shared));
    device = open_with((ndcl_open_options){.cache_dir = "cache",
                                           .cache_path = shared.directory,
                                           .record = "list",
                                           .log = NDCL_LOG_INFO,
                                           .log_callback = count_compiles,
                                           .log_context = &compiles});
    assert_int_equal(sem_init(&gate.reached, 0, 0) || sem_init(&gate.opened, 0, 0), 0);
    gate.stops_next_build = true;
    start_threads(call_novelty);
    sem_wait(&gate.reached);

    // These load programs too, and share a stream with half of the threads.
    run_rounds(ndcl_default_stream(device), 0);
    assert_int_equal(compiles, 0);
    sem_post(&gate.opened);
    join_threads();
    ndcl_close(device);
    assert_int_equal(compiles, 1);
}

int main(void)
{
    alarm(600); // Ends a deadlock.
    const struct CMUnitTest tests[] = {
        // The first, so that its threads also race to find the devices.
        in_scratch(threads_open_and_close_devices_of_their_own),
        in_scratch(threads_share_a_device_with_streams_of_their_own),
        in_scratch(threads_share_one_stream),
        cmocka_unit_test(an_array_that_one_thread_releases_is_right_or_refused_in_the_others),
        cmocka_unit_test(threads_share_the_staging_area),
        in_scratch(threads_that_race_for_a_program_compile_it_once_and_hold_up_no_other_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
