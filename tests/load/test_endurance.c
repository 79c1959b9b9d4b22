// Long runs leave the heap, the resident memory, the threads and the open files as they were.
#include "load/mixed.h"
#include "support/arrays/literals.h"
#include "support/devices/opening.h"
#include "support/dice.h"
#include "support/harness.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    long heap, resident; // Bytes, the driver's included.
    int threads, files;
} footprint;

static void count_name(const char *name, void *count)
{
    *(int *)count += name[0] != '.';
}

#ifdef __SANITIZE_ADDRESS__
size_t __sanitizer_get_current_allocated_bytes(void);

// ASan holds freed memory back, so the resident size says nothing.
static footprint measure_memory(void)
{
    return (footprint){.heap = (long)__sanitizer_get_current_allocated_bytes()};
}
#else
static footprint measure_memory(void)
{
    char text[100] = "", *resident;
    malloc_trim(0); // Freed pages may still be resident.
    FILE *pages = fopen("/proc/self/statm", "r");
    assert_true(pages && fgets(text, sizeof text, pages) && !fclose(pages));
    strtol(text, &resident, 10);
    const struct mallinfo2 heap = mallinfo2();
    return (footprint){.heap = (long)(heap.uordblks + heap.hblkhd),
                       .resident = strtol(resident, NULL, 10) * sysconf(_SC_PAGESIZE)};
}
#endif

static footprint measure(void)
{
    footprint now = measure_memory();
    assert_int_equal(os_list_directory("/proc/self/task", count_name, &now.threads), 0);
    assert_int_equal(os_list_directory("/proc/self/fd", count_name, &now.files), 0);
    return now;
}

static void expect_flat(footprint before)
{
    enum { HEAP_ALLOWANCE = 64 << 10, RESIDENT_ALLOWANCE = 8 << 20 };
    footprint after = measure();
    // A driver's own thread may hold the last reference to a context for a moment longer.
    for (int tries = 0; tries < 100 && after.heap - before.heap > HEAP_ALLOWANCE; tries++) {
        os_sleep_ms(10);
        after = measure();
    }
    print_message("the heap grew by %ld bytes, and the resident memory by %ld\n",
                  after.heap - before.heap, after.resident - before.resident);
    assert_true(after.heap - before.heap <= HEAP_ALLOWANCE);
    assert_true(after.resident - before.resident <= RESIDENT_ALLOWANCE);
    assert_true(after.threads <= before.threads);
    assert_true(after.files <= before.files);
}

static void run_calls(ndcl_device *device, int calls)
{
    ndcl_stream *stream = ndcl_default_stream(device);
    for (int seed = 0; calls > 0; seed++)
        calls -= run_mixed_round(device, stream, seed);
    expect_ok(ndcl_wait(stream) || ndcl_trim_memory(device, 0));
    assert_int_equal(memory_of(device).in_use + memory_of(device).pinned, 0);
}

TEST(mixed_operations_leave_memory_flat)
{
    // On NVIDIA, new programs are compiled again in the background, until their device is closed.
    ndcl_device *device = open_with((ndcl_open_options){0});
    run_calls(device, 10000);
    ndcl_close(device);

    device = open_with((ndcl_open_options){0});
    run_calls(device, 10000);

    const footprint before = measure();
    run_calls(device, testing_in_full() ? 1000000 : case_count(50000));
    expect_flat(before);
    ndcl_close(device);
}

// Each device is closed with an array, a stream and pinned memory that were never given back.
static void open_and_close(int times)
{
    while (times--) {
        ndcl_device *device = open_with((ndcl_open_options){0});
        ndcl_stream *stream;
        void *pinned;
        expect_ok(ndcl_create_stream(device, &stream));
        expect_ok(ndcl_allocate_pinned(device, &pinned, 1 << 16));
        const ndcl_array a = array_counting(stream, NDCL_F32, NDCL_SHAPE(3), times);
        expect_ok(ndcl_reverse(stream, a, NDCL_AXES(0)));
        expect_values(stream, a, VALUES(times + 2, times + 1, times));
        ndcl_close(device);
    }
}

TEST(opening_and_closing_leave_memory_flat)
{
    ndcl_device *device = open_with((ndcl_open_options){0});
    ndcl_device_info info = {.size = sizeof info};
    expect_ok(ndcl_get_device_info(device, &info));
    ndcl_close(device);

    // A GPU's context takes a quarter of a second.
    const int few = case_count(100) / (info.kind == NDCL_DEVICE_CPU ? 1 : 20);
    open_and_close(3);
    const footprint before = measure();
    open_and_close(testing_in_full() ? 1000 : few);
    expect_flat(before);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mixed_operations_leave_memory_flat),
        cmocka_unit_test(opening_and_closing_leave_memory_flat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
