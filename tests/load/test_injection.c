// A typical run in stages, each of which is swept with faults.
#include "load/injector.h"
#include "load/sweep.h"
#include "runtime/event.h"
#include "runtime/transfer.h"
#include "source/definition.h"
#include "store/manifest_file.h"
#include "support/gate.h"
#include "support/harness.h"
#include "support/literals.h"
#include "support/opening.h"
#include "support/scratch.h"

#include <ndcl_dlpack.h>
#include <ndcl_math.h>
#include <ndcl_opencl.h>
#include <string.h>

static ndcl_device *device;
static ndcl_stream *stream;

// Machine code for NVIDIA's entries would cost a context in each run.
static void open_for_run(ndcl_open_options options)
{
    static driver_quirks quirks;
    options.size = sizeof options;
    ATTEMPT(ndcl_open(&options, &device));
    quirks = *device->physical.quirks;
    quirks.ptx_linker = NULL;
    device->physical.quirks = &quirks;
    stream = ndcl_default_stream(device);
}

static const float counting[] = {1, 2, 3, 4, 5, 6};
#define MATRIX ndcl_host(counting, NDCL_F32, NDCL_SHAPE(2, 3))

// Releases the array too.
static void expect_floats(ndcl_array *array, value_list values)
{
    float found[16];
    assert_int_equal(ndcl_count(*array), values.count);
    ATTEMPT(ndcl_download(stream, ndcl_host(found, NDCL_F32, ndcl_shape_of(*array)), *array));
    for (int i = 0; i < values.count; i++) {
        if (found[i] != values.items[i]) fail_case("element %d is %g", i, (double)found[i]);
    }
    ATTEMPT(ndcl_release(array));
}

// The next run then asks the driver for its buffers again.
static void expect_no_array_left(void)
{
    assert_int_equal(memory_of(device).in_use, 0);
    expect_ok(ndcl_trim_memory(device, 0));
}

// A driver that cannot list its devices is passed over, so with one driver there are none.
static int find_devices_despite_faults(void *unused)
{
    (void)unused;
    enum { MOST_REQUESTS = 200 }; // An exit status holds little more.
    int count, spared = 0;
    do {
        assert_true(spared < MOST_REQUESTS);
        arm_fault(spared++, (fault_kind){CL_OUT_OF_HOST_MEMORY, false});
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
    device = open_with((ndcl_open_options){0});
    expect_ok(ndcl_create_manifest(&manifest));
    expect_ok(ndcl_add_builtins(manifest, "f32", "reverse"));
    expect_ok(ndcl_prepare(device, manifest));
    ndcl_destroy_manifest(manifest);
    ndcl_close(device);
    sweep(prepare_and_close_with_much_left);
}

static void operate(void)
{
    ndcl_array a = {0}, b = {0}, c = {0};
    ATTEMPT(ndcl_upload(stream, ndcl_new(&a), MATRIX));
    ATTEMPT(ndcl_copy(stream, ndcl_new(&b), ndcl_transpose(a)));
    ATTEMPT(ndcl_copy(stream, ndcl_slice(b, 0, 1, 3, 1), ndcl_slice(b, 0, 0, 2, 1)));
    expect_floats(&b, VALUES(1, 4, 1, 4, 2, 5));

    ATTEMPT(ndcl_roll(stream, ndcl_new(&b), a, NDCL_AXES(1), (int64_t[]){1}));
    ATTEMPT(ndcl_concatenate(stream, ndcl_new(&c), 2, (ndcl_array[]){a, b}, 0));
    expect_floats(&c, VALUES(1, 2, 3, 4, 5, 6, 3, 1, 2, 6, 4, 5));
    ATTEMPT(ndcl_scan(stream, b, NDCL_SUM, a, 1, NULL));
    expect_floats(&b, VALUES(1, 3, 6, 4, 9, 15));

    // Long enough to need scratch space and a second launch.
    const ndcl_array many = ndcl_broadcast(a, NDCL_SHAPE(1 << 16, 2, 3));
    ATTEMPT(ndcl_reduce(stream, ndcl_new(&b), NDCL_SUM, many, NDCL_ALL_AXES, NULL));
    expect_floats(&b, VALUES(21 << 16));
    ATTEMPT(ndcl_reduce_with_values(stream, ndcl_new(&b), ndcl_new(&c), NDCL_ARGMAX, a,
                                    NDCL_AXES(1), NULL));
    expect_floats(&c, VALUES(3, 6));

    float last;
    char text[40];
    ATTEMPT(ndcl_item(stream, &last, NDCL_F32, a, (int64_t[]){-1, -1}));
    assert_true(last == 6);
    ATTEMPT(ndcl_format(stream, text, sizeof text, NULL, a));
    assert_string_equal(text, "[[1. 2. 3.]\n [4. 5. 6.]]");

    ATTEMPT(ndcl_retain(&c, a));
    expect_ok(ndcl_release(&a) || ndcl_release(&b) || ndcl_release(&c));
    expect_no_array_left();
}

static void transfer_small_arrays(void)
{
    ndcl_array a = {0}, b = {0};
    ATTEMPT(ndcl_upload(stream, ndcl_new(&a), ndcl_slice(MATRIX, 1, 0, 3, 2)));
    expect_floats(&a, VALUES(1, 3, 4, 6));

    ndcl_stream *second;
    void *pinned;
    ATTEMPT(ndcl_create_stream(device, &second));
    ATTEMPT(ndcl_allocate_pinned(device, &pinned, sizeof counting));
    ATTEMPT(ndcl_upload_async(stream, ndcl_new(&a), MATRIX));
    ATTEMPT(ndcl_wait(stream));
    ATTEMPT(ndcl_download_async(second, ndcl_host(pinned, NDCL_F32, NDCL_SHAPE(2, 3)), a));
    ATTEMPT(ndcl_wait(second));
    assert_memory_equal(pinned, counting, sizeof counting);
    ATTEMPT(ndcl_free_pinned(device, pinned));
    ndcl_destroy_stream(second);
    expect_ok(ndcl_release(&a));

    if (device->physical.info.kind == NDCL_DEVICE_CPU) {
        float shared[] = {7, 8};
        device->is_known_to_wrap = false;
        ATTEMPT(ndcl_wrap(stream, &b, ndcl_host(shared, NDCL_F32, NDCL_SHAPE(2))));
        expect_floats(&b, VALUES(7, 8));
    }
    expect_no_array_left();
}

static void transfer_large_array(void)
{
    static char sent[TRANSFER_SPLIT_BYTES], back[sizeof sent];
    const ndcl_shape shape = NDCL_SHAPE(sizeof sent);
    for (size_t i = 0; i < sizeof sent; i += TRANSFER_CHUNK_BYTES / 2)
        sent[i]++;

    ndcl_array a = {0};
    device->staging.bytes_missed = TRANSFER_PIN_AFTER_BYTES;
    ATTEMPT(ndcl_upload(stream, ndcl_new(&a), ndcl_host(sent, NDCL_U8, shape)));
    ATTEMPT(ndcl_download(stream, ndcl_host(back, NDCL_U8, shape), a));
    assert_int_equal(memcmp(back, sent, sizeof sent), 0);
    expect_ok(ndcl_release(&a));
    expect_no_array_left();
    expect_ok(ndcl_free_pinned(device, device->staging.data));
    device->staging.data = NULL;
}

TEST(transfers_and_operations_survive_any_fault)
{
    device = open_with((ndcl_open_options){0});
    stream = ndcl_default_stream(device);
    sweep(operate);
    sweep(transfer_small_arrays);
    for (int route = 0; route < 2; route++) {
        device->physical.info.shares_host_memory = route;
        sweep(transfer_large_array);
    }
    ndcl_close(device);
}

// The text is new in each run, and long enough to be written in several pieces.
static void define_record_and_read_back(void)
{
    enum { PADDING = 20000 };
    static char body[PADDING + 100];
    static int run;
    snprintf(body, sizeof body, "y =%*d;\nreturn;", PADDING, run++);
    const ndcl_kernel *kernel;
    ATTEMPT(ndcl_define_map(&kernel, "out f32 y", body, NULL));
    assert_int_equal(strcmp(kernel->texts.part[PART_BODY], body), 0);

    ndcl_manifest *manifest;
    const signature_name name = name_signature(kernel_signature(kernel, NULL));
    os_remove("list");
    ATTEMPT(record_signature("list", name.text, kernel->listing));
    ATTEMPT(ndcl_create_manifest(&manifest));
    ATTEMPT(ndcl_add_manifest_file(manifest, "list"));
    assert_string_equal(ndcl_signature_at(manifest, 0), name.text);
    ndcl_destroy_manifest(manifest);
}

// The weights are too many to travel with the launch, and `x` overlaps `y`.
static void call_map(void)
{
    static const float weights[100] = {[99] = 10};
    const ndcl_array many = ndcl_host(weights, NDCL_F32, NDCL_SHAPE(100));
    const ndcl_kernel *kernel;
    ndcl_array a = {0}, b = {0};
    ATTEMPT(ndcl_define_map(&kernel, "out f32 y, out f32 z, in f32 x, in f32 w[:]",
                            "y = x * at(w, 99); z = x;", NULL));
    ATTEMPT(ndcl_upload(stream, ndcl_new(&a), MATRIX));
    const ndcl_array flipped = ndcl_flip(a, NDCL_AXES(0));
    ATTEMPT(ndcl_call(stream, kernel, NDCL_ARGS(a, ndcl_new(&b), flipped, many)));
    expect_floats(&a, VALUES(40, 50, 60, 10, 20, 30));
    expect_floats(&b, VALUES(4, 5, 6, 1, 2, 3));
    expect_no_array_left();
}

TEST(users_kernels_survive_any_fault)
{
    sweep(define_record_and_read_back);
    device = open_with((ndcl_open_options){0});
    stream = ndcl_default_stream(device);
    sweep(call_map);
    ndcl_close(device);
}

static ndcl_device *other;

static void order_by_events(void)
{
    ndcl_stream *second;
    ndcl_event *start, *end, *foreign;
    const ndcl_event_options timed = {sizeof timed, .timed = 1};
    ATTEMPT(ndcl_create_stream(device, &second));
    ATTEMPT(ndcl_record_event(second, &start, &timed));
    ATTEMPT(ndcl_continue_after(stream, start));
    ATTEMPT(ndcl_record_event(ndcl_default_stream(other), &foreign, NULL));
    foreign->context = NULL; // The injector gave both devices the same.
    ATTEMPT(ndcl_continue_after(second, foreign));
    ATTEMPT(ndcl_record_event(second, &end, &timed));

    bool is_done;
    double ms;
    ATTEMPT(ndcl_wait_event(end));
    ATTEMPT(ndcl_query_event(end, &is_done));
    ATTEMPT(ndcl_elapsed_ms(start, end, &ms));
    assert_true(is_done && ms >= 0);
    ndcl_destroy_event(start);
    ndcl_destroy_event(end);
    ndcl_destroy_event(foreign);
    ndcl_destroy_stream(second);
}

static void copy_between_devices(void)
{
    ndcl_stream *second, *far = ndcl_default_stream(other);
    ndcl_array a = {0}, b = {0}, c = {0};
    ATTEMPT(ndcl_create_stream(device, &second));
    ATTEMPT(ndcl_upload(far, ndcl_new(&a), MATRIX));
    ATTEMPT(ndcl_copy_between(second, ndcl_new(&b), far, ndcl_transpose(a)));
    ATTEMPT(ndcl_copy_between(stream, ndcl_new(&c), second, b));
    expect_floats(&c, VALUES(1, 4, 2, 5, 3, 6));
    expect_ok(ndcl_release(&a) || ndcl_release(&b) || ndcl_trim_memory(other, 0));
    ndcl_destroy_stream(second);
    expect_no_array_left();
}

static void adopt_what_was_handed_out(void)
{
    ndcl_array a = {0}, b = {0};
    cl_mem memory;
    ATTEMPT(ndcl_upload(stream, ndcl_new(&a), MATRIX));
    ATTEMPT(ndcl_get_cl_buffer(a, &memory, NULL));

    ndcl_device *guest;
    ndcl_stream *shared;
    float found[2];
    ATTEMPT(ndcl_adopt_context(NULL, &guest, device->context, NULL));
    ATTEMPT(ndcl_adopt_queue(guest, &shared, stream->queue));
    ATTEMPT(ndcl_adopt_buffer(shared, &b, memory, sizeof(float), NDCL_F32, NDCL_SHAPE(2), NULL));
    ATTEMPT(ndcl_download(shared, ndcl_host(found, NDCL_F32, NDCL_SHAPE(2)), b));
    assert_memory_equal(found, counting + 1, sizeof found);
    ndcl_close(guest);
    expect_ok(ndcl_release(&a));
    expect_no_array_left();
}

static void pass_through_dlpack(void)
{
    ndcl_array a = {0}, b = {0};
    ATTEMPT(ndcl_upload(stream, ndcl_new(&a), MATRIX));
    for (int way = 0; way < 3; way++) {
        struct DLManagedTensor *tensor;
        const ndcl_export_options leaving = {sizeof leaving, .to_host = way == 2};
        const ndcl_import_options arriving = {sizeof arriving, .copy = way > 0};
        ATTEMPT(ndcl_export_dlpack(stream, &tensor, a, &leaving));
        ATTEMPT(ndcl_import_dlpack(stream, &b, tensor, &arriving));
        expect_floats(&b, VALUES(1, 2, 3, 4, 5, 6));
    }
    expect_ok(ndcl_release(&a));
    expect_no_array_left();
}

TEST(events_and_sharing_survive_any_fault)
{
    device = open_with((ndcl_open_options){0});
    other = open_with((ndcl_open_options){0});
    stream = ndcl_default_stream(device);
    sweep(order_by_events);
    for (int route = 0; route < 2; route++) {
        other->physical.info.shares_host_memory = route;
        sweep(copy_between_devices);
    }
    sweep(adopt_what_was_handed_out);
    sweep(pass_through_dlpack);
    ndcl_close(other);
    ndcl_close(device);
}

static atomic_bool is_open;

static void *open_later(void *gate)
{
    os_sleep_ms(50);
    is_open = true;
    let_go(gate);
    return NULL;
}

TEST(a_transfer_that_fails_once_it_is_queued_is_finished_with_the_hosts_memory)
{
    device = open_with((ndcl_open_options){0});
    stream = ndcl_default_stream(device);
    const ndcl_array a = array_filled(stream, NDCL_F32, NDCL_SHAPE(2, 3), 0);
    pthread_t opener;
    assert_int_equal(pthread_create(&opener, NULL, open_later, hold_up(stream)), 0);

    arm_fault(1, (fault_kind){CL_INVALID_OPERATION, false});
    expect_error(ndcl_upload_async(stream, a, MATRIX), NDCL_ERROR_DRIVER, "cannot upload");
    assert_true(is_open);
    disarm_fault();
    assert_string_equal(struck_function(), "clFlush");
    pthread_join(opener, NULL);
    ndcl_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        // It forks, so it comes before this process starts OpenCL.
        cmocka_unit_test(a_search_for_devices_that_meets_a_fault_fails_and_is_made_again),
        in_scratch(opening_and_the_cache_survive_any_fault),
        cmocka_unit_test(preparing_and_closing_survive_any_fault),
        cmocka_unit_test(transfers_and_operations_survive_any_fault),
        in_scratch(users_kernels_survive_any_fault),
        cmocka_unit_test(events_and_sharing_survive_any_fault),
        cmocka_unit_test(a_transfer_that_fails_once_it_is_queued_is_finished_with_the_hosts_memory),
    };
    return cmocka_run_group_tests(tests, NULL, forget_driver_objects);
}
