// What large transfers ask of a driver. The linker wraps the calls that are counted.
#include "runtime/memory/transfer.h"
#include "support/devices/inside.h"
#include "support/devices/opening.h"
#include "support/harness.h"

#include <stdlib.h>
#include <string.h>

enum { COUNT = TRANSFER_SPLIT_BYTES / sizeof(int32_t) };

static atomic_int mappings, writing_threads;

__typeof__(clEnqueueMapBuffer) __real_clEnqueueMapBuffer, __wrap_clEnqueueMapBuffer;
__typeof__(clEnqueueWriteBuffer) __real_clEnqueueWriteBuffer, __wrap_clEnqueueWriteBuffer;

// NOLINTBEGIN(readability-function-size)
void *__wrap_clEnqueueMapBuffer(cl_command_queue queue, cl_mem memory, cl_bool waits,
                                cl_map_flags use, size_t offset, size_t bytes, cl_uint count,
                                const cl_event *after, cl_event *event, cl_int *code)
{
    mappings++;
    return __real_clEnqueueMapBuffer(queue, memory, waits, use, offset, bytes, count, after, event,
                                     code);
}

cl_int __wrap_clEnqueueWriteBuffer(cl_command_queue queue, cl_mem memory, cl_bool waits,
                                   size_t offset, size_t bytes, const void *host, cl_uint count,
                                   const cl_event *after, cl_event *event)
{
    static _Thread_local bool has_written;
    writing_threads += !has_written;
    has_written = true;
    return __real_clEnqueueWriteBuffer(queue, memory, waits, offset, bytes, host, count, after,
                                       event);
}
// NOLINTEND(readability-function-size)

static ndcl_device *open_as(ndcl_device_kind kind, bool shares_host_memory)
{
    ndcl_device *device = open_with((ndcl_open_options){0});
    device_behind(device)->physical.info.kind = (int32_t)kind;
    device_behind(device)->physical.info.shares_host_memory = shares_host_memory;
    return device;
}

// Up to one device, across to another, and down.
static void make_round_trip(ndcl_device *first, ndcl_device *second)
{
    static int32_t sent[COUNT], received[COUNT];
    for (int32_t i = 0; i < COUNT; i++)
        sent[i] = received[i] + i + 1;

    ndcl_stream *from = ndcl_default_stream(first), *to = ndcl_default_stream(second);
    ndcl_array a = {0}, b = {0};
    expect_ok(ndcl_upload(from, ndcl_new(&a), ndcl_host(sent, NDCL_I32, NDCL_SHAPE(COUNT))));
    expect_ok(ndcl_copy_between(to, ndcl_new(&b), from, a));
    expect_ok(ndcl_download(to, ndcl_host(received, NDCL_I32, NDCL_SHAPE(COUNT)), b));
    assert_true(memcmp(sent, received, sizeof sent) == 0);
    expect_ok(ndcl_release(&a));
    expect_ok(ndcl_release(&b));
}

TEST(only_a_cpus_arrays_are_mapped)
{
    for (int on_cpu = 0; on_cpu < 2; on_cpu++) {
        const ndcl_device_kind kind = on_cpu ? NDCL_DEVICE_CPU : NDCL_DEVICE_GPU;
        ndcl_device *first = open_as(kind, true), *second = open_as(kind, true);
        mappings = 0;
        make_round_trip(first, second);
        assert_int_equal(mappings > 0, on_cpu);
        ndcl_close(first);
        ndcl_close(second);
    }
}

TEST(the_same_few_threads_stage_every_transfer)
{
    enum { TIMES = TRANSFER_PIN_AFTER_BYTES / TRANSFER_SPLIT_BYTES + 3 * TRANSFER_THREADS };
    ndcl_device *device = open_as(NDCL_DEVICE_GPU, false);
    void *data = allocate_items(COUNT, sizeof(int32_t));
    const ndcl_array host = ndcl_host(data, NDCL_I32, NDCL_SHAPE(COUNT));
    writing_threads = 0;
    for (int i = 0; i < TIMES; i++) {
        ndcl_array a = {0};
        expect_ok(ndcl_upload(ndcl_default_stream(device), ndcl_new(&a), host));
        expect_ok(ndcl_release(&a));
    }
    assert_non_null(device_behind(device)->transfers.staging.data);
    assert_in_range(writing_threads, 0, TRANSFER_THREADS);
    free(data);
    ndcl_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_cpus_arrays_are_mapped),
        cmocka_unit_test(the_same_few_threads_stage_every_transfer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
