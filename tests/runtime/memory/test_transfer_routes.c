// The routes that large transfers take, pinned memory, and transfers that do not wait.
#include "runtime/memory/transfer.h"
#include "support/concurrency.h"
#include "support/devices/gate.h"
#include "support/devices/inside.h"
#include "support/devices/opening.h"
#include "support/harness.h"

#include <stdlib.h>
#include <string.h>

// Whatever it really does, so that one device tests both routes.
static ndcl_device *open_sharing(bool shares_host_memory)
{
    ndcl_device *device = open_with((ndcl_open_options){0});
    device_behind(device)->physical.info.shares_host_memory = shares_host_memory;
    return device;
}

static ndcl_array bytes_at(const void *data, int64_t count)
{
    return ndcl_host(data, NDCL_U8, NDCL_SHAPE(count));
}

// No two chunks hold the same.
static void fill(uint8_t *data, int64_t count, uint32_t seed)
{
    for (int64_t i = 0; i < count; i++)
        data[i] = (uint8_t)(((uint32_t)i + seed) * 2654435761U >> 24);
}

// Into and out of an odd place in a buffer, whose bytes on both sides must stay.
static bool survives_round_trip(ndcl_stream *stream, int64_t count, uint32_t seed)
{
    enum { MARGIN = 3 };
    const int64_t total = MARGIN + count + MARGIN;
    uint8_t *expected = allocate_items(total, 1), *found = allocate_items(total, 1);
    fill(expected + MARGIN, count, seed);

    ndcl_array whole = {0};
    ndcl_status status = ndcl_upload(stream, ndcl_new(&whole), bytes_at(found, total));
    const ndcl_array inner = ndcl_slice(whole, 0, MARGIN, -MARGIN, 1);
    if (!status) status = ndcl_upload(stream, inner, bytes_at(expected + MARGIN, count));
    if (!status) status = ndcl_download(stream, bytes_at(found + MARGIN, count), inner);
    bool is_same = memcmp(found, expected, (size_t)total) == 0;

    memset(found, 1, (size_t)total);
    if (!status) status = ndcl_download(stream, bytes_at(found, total), whole);
    is_same &= memcmp(found, expected, (size_t)total) == 0;
    ndcl_release(&whole);
    free(expected);
    free(found);
    return !status && is_same;
}

static void check_sizes(ndcl_device *device)
{
    const int64_t sizes[] = {TRANSFER_PIN_AFTER_BYTES + 5, TRANSFER_SPLIT_BYTES - 1,
                             TRANSFER_SPLIT_BYTES, TRANSFER_SPLIT_BYTES + 1,
                             TRANSFER_SPLIT_BYTES + TRANSFER_CHUNK_BYTES - 1};
    for (int i = 0; i < LENGTH_OF(sizes); i++)
        assert_true(survives_round_trip(ndcl_default_stream(device), sizes[i], (uint32_t)i));
}

TEST(pageable_memory_is_staged_for_a_device_with_memory_of_its_own)
{
    ndcl_device *device = open_sharing(false);
    check_sizes(device);
    assert_in_range(memory_of(device).pinned, TRANSFER_CHUNK_BYTES,
                    TRANSFER_THREADS * TRANSFER_CHUNK_BYTES);
    ndcl_close(device);
}

TEST(a_device_that_shares_host_memory_stages_nothing)
{
    ndcl_device *device = open_sharing(true);
    check_sizes(device);
    assert_int_equal(memory_of(device).pinned, 0);
    ndcl_close(device);
}

static void upload_repeatedly(ndcl_device *device, const void *data, int64_t count, int64_t times)
{
    for (int64_t i = 0; i < times; i++) {
        ndcl_array a = {0};
        expect_ok(ndcl_upload(ndcl_default_stream(device), ndcl_new(&a), bytes_at(data, count)));
        expect_ok(ndcl_release(&a));
    }
}

TEST(the_staging_area_is_pinned_only_once_it_would_have_paid)
{
    enum { SIZE = TRANSFER_SPLIT_BYTES, TIMES = (TRANSFER_PIN_AFTER_BYTES + SIZE - 1) / SIZE };
    ndcl_device *device = open_sharing(false);
    void *pageable = allocate_items(SIZE, 1), *pinned;
    expect_ok(ndcl_allocate_pinned(device, &pinned, SIZE));

    upload_repeatedly(device, pinned, SIZE, TIMES);
    upload_repeatedly(device, pageable, SIZE - 1, TIMES);
    upload_repeatedly(device, pageable, SIZE, TIMES - 1);
    assert_int_equal(memory_of(device).pinned, SIZE);
    upload_repeatedly(device, pageable, SIZE, 1);
    assert_true(memory_of(device).pinned > SIZE);
    free(pageable);
    ndcl_close(device);
}

static void *make_round_trips(void *stream)
{
    const uint32_t seed = (uint32_t)stream_behind(stream)->queue.number * 100;
    for (uint32_t trip = 0; trip < 4; trip++)
        if (!survives_round_trip(stream, TRANSFER_SPLIT_BYTES + 7, seed + trip)) return NULL;
    return stream;
}

TEST(threads_that_transfer_at_once_keep_their_own_data)
{
    ndcl_device *device = open_sharing(false);
    pthread_t threads[3];
    for (int i = 0; i < LENGTH_OF(threads); i++) {
        ndcl_stream *stream;
        expect_ok(ndcl_create_stream(device, &stream));
        threads[i] = start_thread(make_round_trips, stream);
    }
    for (int i = 0; i < LENGTH_OF(threads); i++) {
        void *outcome;
        pthread_join(threads[i], &outcome);
        assert_non_null(outcome);
    }
    ndcl_close(device);
}

TEST(pinned_memory_is_transferred_without_waiting)
{
    enum { SIZE = TRANSFER_SPLIT_BYTES + 1 };
    for (int shares = 0; shares < 2; shares++) {
        ndcl_device *device = open_sharing(shares);
        ndcl_stream *stream = ndcl_default_stream(device);
        void *block;
        expect_ok(ndcl_allocate_pinned(device, &block, (size_t)2 * SIZE));
        uint8_t *sent = block, *received = sent + SIZE;
        fill(sent, SIZE, 1);
        memset(received, 0, SIZE);

        ndcl_array a = {0};
        cl_event gate = hold_up(stream);
        expect_ok(ndcl_upload_async(stream, ndcl_new(&a), bytes_at(sent, SIZE)));
        expect_ok(ndcl_download_async(stream, bytes_at(received, SIZE), a));
        expect_ok(ndcl_release(&a));
        assert_int_equal(received[0], 0);
        let_go(gate);
        expect_ok(ndcl_wait(stream));
        assert_true(memcmp(sent, received, SIZE) == 0);
        ndcl_close(device);
    }
}

TEST(a_transfer_that_need_not_wait_takes_any_view)
{
    ndcl_device *device = open_with((ndcl_open_options){0});
    ndcl_stream *stream = ndcl_default_stream(device);
    const float sent[] = {1, 0, 2, 0, 3, 0};
    float received[3] = {0};
    const ndcl_array gapped = ndcl_slice(ndcl_host(sent, NDCL_F32, NDCL_SHAPE(6)), 0, 0, 6, 2);

    ndcl_array a = {0};
    expect_ok(ndcl_upload_async(stream, ndcl_new(&a), gapped));
    expect_ok(ndcl_download_async(stream, ndcl_host(received, NDCL_F32, NDCL_SHAPE(3)),
                                  ndcl_flip(a, NDCL_ALL_AXES)));
    expect_ok(ndcl_wait(stream));
    assert_memory_equal(received, ((float[]){3, 2, 1}), sizeof received);
    ndcl_close(device);
}

TEST(only_a_pinned_block_can_be_freed_and_only_once)
{
    ndcl_device *device = open_with((ndcl_open_options){0});
    void *block, *empty;
    expect_error(ndcl_allocate_pinned(device, &block, SIZE_MAX), NDCL_ERROR_HOST_MEMORY, "limit");
    expect_ok(ndcl_allocate_pinned(device, &block, 100));
    expect_ok(ndcl_allocate_pinned(device, &empty, 0));

    expect_error(ndcl_free_pinned(device, (char *)block + 1), NDCL_ERROR_ARGUMENT, "did not come");
    expect_ok(ndcl_free_pinned(device, NULL));
    expect_ok(ndcl_free_pinned(device, block));
    expect_ok(ndcl_free_pinned(device, empty));
    expect_error(ndcl_free_pinned(device, block), NDCL_ERROR_ARGUMENT, "was freed");
    assert_int_equal(memory_of(device).pinned, 0);
    ndcl_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pageable_memory_is_staged_for_a_device_with_memory_of_its_own),
        cmocka_unit_test(a_device_that_shares_host_memory_stages_nothing),
        cmocka_unit_test(the_staging_area_is_pinned_only_once_it_would_have_paid),
        cmocka_unit_test(threads_that_transfer_at_once_keep_their_own_data),
        cmocka_unit_test(pinned_memory_is_transferred_without_waiting),
        cmocka_unit_test(a_transfer_that_need_not_wait_takes_any_view),
        cmocka_unit_test(only_a_pinned_block_can_be_freed_and_only_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
