// Devices and streams that can no longer be used: closed, destroyed, or inherited through fork.
#include "interop/tensor.h"
#include "support/arrays/literals.h"
#include "support/concurrency.h"
#include "support/devices/opening.h"
#include "support/harness.h"
#include "support/scratch.h"

#include <ndcl_blas.h>
#include <ndcl_dlpack.h>
#include <ndcl_kernel.h>
#include <ndcl_math.h>
#include <ndcl_opencl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    ndcl_status status;
    const char *words;
} refusal;

#define expect_refusal(call) expect_error(call, why.status, why.words)

static void expect_device_refused(ndcl_device *device, refusal why)
{
    ndcl_manifest *manifest;
    ndcl_stream *stream;
    void *pinned;
    expect_ok(ndcl_create_manifest(&manifest));
    expect_ok(ndcl_add_signature(manifest, "copy.w4"));

    expect_refusal(ndcl_get_device_info(device, &(ndcl_device_info){.size = 8}));
    expect_refusal(ndcl_get_counters(device, &(ndcl_counters){.size = 8}));
    expect_refusal(ndcl_get_memory_stats(device, &(ndcl_memory_stats){.size = 8}));
    expect_refusal(ndcl_set_memory_limit(device, 0));
    expect_refusal(ndcl_trim_memory(device, 0));
    expect_refusal(ndcl_allocate_pinned(device, &pinned, 1));
    expect_refusal(ndcl_free_pinned(device, NULL));
    expect_refusal(ndcl_create_stream(device, &stream));
    expect_refusal(ndcl_complete_manifest(manifest, device));
    expect_refusal(ndcl_prepare(device, manifest));
    expect_refusal(ndcl_prepare_async(device, manifest));
    expect_refusal(ndcl_wait_prepared(device));
    expect_refusal(ndcl_precompile(device, manifest, 0, NULL));
    expect_refusal(ndcl_get_cl_context(device, NULL, NULL));
    expect_refusal(ndcl_adopt_queue(device, &stream, NULL));
    assert_null(ndcl_default_stream(device));
    ndcl_close(device);
    ndcl_destroy_manifest(manifest);
}

// `a` has the shape (2).
static void expect_stream_refused(ndcl_stream *s, ndcl_array a, refusal why)
{
    float data[2] = {0};
    const ndcl_array host = ndcl_host(data, NDCL_F32, NDCL_SHAPE(2));
    const ndcl_axes none = NDCL_NO_AXES;
    ndcl_array b = {0};

    expect_refusal(ndcl_wait(s));
    expect_refusal(ndcl_allocate(s, &b, NDCL_F32, NDCL_SHAPE(2)));
    expect_refusal(ndcl_wrap(s, &b, host));
    expect_refusal(ndcl_upload(s, a, host));
    expect_refusal(ndcl_upload_async(s, a, host));
    expect_refusal(ndcl_download(s, host, a));
    expect_refusal(ndcl_download_async(s, host, a));
    expect_refusal(ndcl_copy(s, ndcl_new(&b), a));
    expect_refusal(ndcl_reverse(s, a, none));
    expect_refusal(ndcl_rearrange(s, &a, a));
    expect_refusal(ndcl_roll(s, a, a, NDCL_AXES(0), (int64_t[]){1}));
    expect_refusal(ndcl_concatenate(s, a, 1, &a, 0));
    expect_refusal(ndcl_reduce(s, a, NDCL_SUM, a, none, NULL));
    expect_refusal(ndcl_reduce_with_values(s, ndcl_new(&b), a, NDCL_ARGMAX, a, none, NULL));
    expect_refusal(ndcl_find(s, ndcl_new(&b), a, NDCL_GT, a, none, NULL));
    expect_refusal(ndcl_scan(s, a, NDCL_SUM, a, 0, NULL));
    expect_refusal(ndcl_apply(s, a, NDCL_ADD, NDCL_ARGS(a, a), NULL));
    expect_refusal(ndcl_weighted_sum(s, a, 2, (ndcl_array[]){a, a}, host));
    expect_refusal(ndcl_weighted_sum_stacked(s, ndcl_new(&b), a, host));
    expect_refusal(ndcl_fill(s, a, ndcl_integer(0)));
    expect_refusal(ndcl_zeros(s, &b, NDCL_F32, NDCL_RANK_0));
    expect_refusal(ndcl_ones(s, &b, NDCL_F32, NDCL_RANK_0));
    expect_refusal(ndcl_arange(s, a, ndcl_integer(0), ndcl_integer(2), ndcl_integer(1)));
    expect_refusal(ndcl_linspace(s, a, 0, 1, 2, NULL));
    expect_refusal(ndcl_eye(s, ndcl_new(&b), 1, 1, 0));
    expect_refusal(ndcl_uniform(s, a, NDCL_SHAPE(2), &(ndcl_generator){0}, 0, 1));
    expect_refusal(ndcl_normal(s, a, NDCL_SHAPE(2), &(ndcl_generator){0}, 0, 1));
    expect_refusal(ndcl_matmul(s, ndcl_new(&b), a, a, NULL));
    expect_refusal(ndcl_dot(s, ndcl_new(&b), a, a, NULL));
    expect_refusal(ndcl_gemm(s, a, ndcl_real(1), a, a, ndcl_real(0), NULL));
    expect_refusal(ndcl_gemv(s, a, ndcl_real(1), a, a, ndcl_real(0), NULL));
    expect_refusal(ndcl_item(s, data, NDCL_F32, a, (int64_t[]){0}));
    expect_refusal(ndcl_print(s, stdout, a));
    expect_refusal(ndcl_format(s, NULL, 0, NULL, a));
    expect_refusal(ndcl_call(s, NULL, NDCL_ARGS(a)));
    expect_refusal(ndcl_call_reduction(s, NULL, NDCL_ARGS(a), none, NULL));
    expect_refusal(ndcl_call_search(s, NULL, NDCL_ARGS(a), none, NULL));
    expect_refusal(ndcl_call_raw(s, NULL, NDCL_ARGS(a), NDCL_SHAPE(1)));

    ndcl_event *event = NULL;
    cl_command_queue queue;
    dl_managed *tensor;
    dl_versioned *versioned;
    expect_refusal(ndcl_record_event(s, &event, NULL));
    expect_refusal(ndcl_continue_after(s, event));
    expect_refusal(ndcl_copy_between(s, a, s, a));
    expect_refusal(ndcl_get_cl_queue(s, &queue));
    expect_refusal(ndcl_adopt_buffer(s, &b, NULL, 0, NDCL_F32, NDCL_SHAPE(2), NULL));
    expect_refusal(ndcl_export_dlpack(s, &tensor, a, NULL));
    expect_refusal(ndcl_export_dlpack_versioned(s, &versioned, a, NULL));
    const dl_tensor lent = {data, DL_CPU, .bits = 32, .lanes = 1};
    expect_refusal(ndcl_import_dlpack(s, &b, &(dl_managed){.tensor = lent}, NULL));
    expect_refusal(
        ndcl_import_dlpack_versioned(s, &b, &(dl_versioned){DL_MAJOR, .tensor = lent}, NULL));
    assert_int_equal(b.kind, NDCL_KIND_UNSET);
    if (s) assert_non_null(strstr(ndcl_stream_error(s), why.words));
    ndcl_destroy_stream(s);
}

static ndcl_device *device;
static ndcl_stream *stream;
static ndcl_array pair;

static void open_device(void)
{
    device = open_with((ndcl_open_options){0});
    expect_ok(ndcl_create_stream(device, &stream));
    pair = array_of(stream, NDCL_F32, NDCL_SHAPE(2), VALUES(4, 5));
}

TEST(a_null_device_or_stream_is_refused_by_every_call)
{
    open_device();
    expect_device_refused(NULL, (refusal){NDCL_ERROR_ARGUMENT, "device is null"});
    expect_stream_refused(NULL, pair, (refusal){NDCL_ERROR_ARGUMENT, "stream is null"});
    ndcl_close(device);
}

TEST(a_closed_device_and_its_streams_are_refused_though_another_has_opened)
{
    open_device();
    ndcl_device *closed = device;
    ndcl_stream *streams[] = {stream, ndcl_default_stream(device)};
    ndcl_close(device);

    open_device();
    expect_device_refused(closed, (refusal){NDCL_ERROR_HANDLE, "device was closed"});
    for (int i = 0; i < LENGTH_OF(streams); i++)
        expect_stream_refused(streams[i], pair, (refusal){NDCL_ERROR_HANDLE, "device was closed"});
    expect_values(stream, pair, VALUES(4, 5));
    ndcl_close(device);
}

enum { SUCCESSORS = 600 };

TEST(destroying_a_stale_event_or_stream_never_touches_a_later_one)
{
    open_device();
    ndcl_event *stale_event, *event;
    ndcl_stream *stale_stream, *later;
    expect_ok(ndcl_record_event(stream, &stale_event, NULL));
    ndcl_destroy_event(stale_event);
    expect_ok(ndcl_create_stream(device, &stale_stream));
    ndcl_destroy_stream(stale_stream);
    for (int i = 0; i < SUCCESSORS; i++) {
        expect_ok(ndcl_create_stream(device, &later));
        expect_ok(ndcl_record_event(later, &event, NULL));
        ndcl_destroy_event(stale_event);
        ndcl_destroy_stream(stale_stream);
        expect_ok(ndcl_wait_event(event));
        expect_ok(ndcl_wait(later));
        ndcl_destroy_stream(later);
        ndcl_destroy_event(event);
    }
    ndcl_close(device);
}

TEST(closing_a_stale_device_never_touches_a_later_one)
{
    ndcl_device *stale = NULL, *later;
    for (int i = 0; i < SUCCESSORS; i++) {
        expect_ok(ndcl_adopt_context(NULL, &later, bare_device()->context, NULL));
        ndcl_close(stale);
        expect_ok(ndcl_wait(ndcl_default_stream(later)));
        ndcl_close(later);
        if (!stale) stale = later;
    }
}

TEST(a_destroyed_stream_is_refused_however_many_follow_it)
{
    open_device();
    ndcl_stream *destroyed = stream;
    ndcl_destroy_stream(stream);
    for (int i = 0; i < SUCCESSORS; i++) {
        expect_ok(ndcl_create_stream(device, &stream));
        expect_stream_refused(destroyed, pair,
                              (refusal){NDCL_ERROR_HANDLE, "stream was destroyed"});
        expect_ok(ndcl_wait(stream));
        ndcl_destroy_stream(stream);
    }
    expect_values(ndcl_default_stream(device), pair, VALUES(4, 5));
    ndcl_close(device);
}

// A child that hangs is ended by the alarm.
enum { CHILD_STATUS = 7, PATIENCE_SECONDS = 60 };

static int try_everything_and_exit(void *event)
{
    alarm(PATIENCE_SECONDS);
    const refusal why = {NDCL_ERROR_NO_DEVICE, "was forked"};
    ndcl_device *another;
    ndcl_array owner;
    expect_refusal(ndcl_open(NULL, &another));
    expect_refusal(ndcl_retain(&owner, pair));
    expect_refusal(ndcl_release(&pair));
    expect_refusal(ndcl_wait_event(event));
    ndcl_destroy_event(event);
    expect_stream_refused(stream, pair, why);
    expect_stream_refused(ndcl_default_stream(device), pair, why);
    expect_device_refused(device, why);
    exit(CHILD_STATUS);
}

static atomic_bool is_busy, is_done;

// Takes the library's locks over and over, so that children inherit them held.
static void *keep_busy(void *unused)
{
    for (ndcl_array owner; !is_done;) {
        if (!ndcl_retain(&owner, pair)) ndcl_release(&owner);
        ndcl_stream_error(stream);
        is_busy = true;
    }
    return unused;
}

TEST(a_forked_child_is_refused_and_exits_cleanly_while_its_parent_works_on)
{
    open_device();
    ndcl_manifest *manifest;
    expect_ok(ndcl_create_manifest(&manifest));
    expect_ok(ndcl_add_signature(manifest, "reverse.w4"));
    expect_ok(ndcl_prepare_async(device, manifest)); // A thread that exiting would wait for.
    ndcl_destroy_manifest(manifest);
    expect_ok(ndcl_wait_prepared(device));

    ndcl_event *event;
    expect_ok(ndcl_record_event(stream, &event, NULL));
    const pthread_t busy = start_thread(keep_busy, NULL);
    // Only our own locks are at issue. A thread that is starting, or a driver that is at work, may
    // hold a sanitizer's or the driver's, on which the child would hang as it exits.
    expect_ok(ndcl_wait(stream));
    do {
        os_sleep_ms(20);
    } while (!is_busy);
    for (int i = 0; i < 8; i++)
        assert_int_equal(finish_child(start_child(try_everything_and_exit, event)), CHILD_STATUS);
    is_done = true;
    pthread_join(busy, NULL);
    ndcl_destroy_event(event);

    expect_ok(ndcl_reverse(stream, pair, NDCL_AXES(0)));
    expect_values(stream, pair, VALUES(5, 4));
    ndcl_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_null_device_or_stream_is_refused_by_every_call),
        cmocka_unit_test(a_closed_device_and_its_streams_are_refused_though_another_has_opened),
        cmocka_unit_test(destroying_a_stale_event_or_stream_never_touches_a_later_one),
        cmocka_unit_test(closing_a_stale_device_never_touches_a_later_one),
        cmocka_unit_test(a_destroyed_stream_is_refused_however_many_follow_it),
        cmocka_unit_test(a_forked_child_is_refused_and_exits_cleanly_while_its_parent_works_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
