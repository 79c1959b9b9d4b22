// Faults in transfers, operations and users' kernels.
#include "declared/parsing/definition.h"
#include "faults/injector.h"
#include "faults/scene.h"
#include "runtime/memory/transfer.h"
#include "store/manifest_file.h"
#include "support/concurrency.h"
#include "support/devices/gate.h"
#include "support/devices/inside.h"
#include "support/scratch.h"

#include <ndcl_math.h>
#include <string.h>

static void operate(void)
{
    ndcl_array a = {0}, b = {0}, c = {0};
    ATTEMPT(ndcl_upload(stream, ndcl_new(&a), MATRIX));
    ATTEMPT(ndcl_copy(stream, ndcl_new(&b), ndcl_transpose(a)));
    ATTEMPT(ndcl_copy(stream, ndcl_slice(b, 0, 1, 3, 1), ndcl_slice(b, 0, 0, 2, 1)));
    expect_floats(&b, VALUES(1, 4, 1, 4, 2, 5));

    ATTEMPT(ndcl_copy(stream, ndcl_new(&b), a));
    ATTEMPT(ndcl_rearrange(stream, &b, ndcl_transpose(b)));
    expect_floats(&b, VALUES(1, 4, 2, 5, 3, 6));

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

static void do_arithmetic(void)
{
    enum { TERMS = 20 }; // More than one launch takes.
    ndcl_array a = {0}, b = {0}, c = {0}, terms[TERMS];
    float weights[TERMS];
    ATTEMPT(ndcl_upload(stream, ndcl_new(&a), MATRIX));
    ATTEMPT(ndcl_ones(stream, &b, NDCL_F32, NDCL_SHAPE(3)));
    ATTEMPT(ndcl_apply(stream, ndcl_new(&c), NDCL_ADD, NDCL_ARGS(a, b), NULL));
    expect_floats(&b, VALUES(1, 1, 1));
    expect_floats(&c, VALUES(2, 3, 4, 5, 6, 7));

    for (int i = 0; i < TERMS; i++) {
        terms[i] = a;
        weights[i] = 0.5F;
    }
    ATTEMPT(ndcl_weighted_sum(stream, ndcl_new(&b), TERMS, terms,
                              ndcl_host(weights, NDCL_F32, NDCL_SHAPE(TERMS))));
    expect_floats(&b, VALUES(10, 20, 30, 40, 50, 60));
    ATTEMPT(ndcl_weighted_sum_stacked(stream, ndcl_new(&b), a,
                                      ndcl_host(counting, NDCL_F32, NDCL_SHAPE(2))));
    expect_floats(&b, VALUES(9, 12, 15));
    ATTEMPT(ndcl_weighted_mean(stream, ndcl_select(a, 0, 0), a,
                               ndcl_host((float[]){-1, 2}, NDCL_F32, NDCL_SHAPE(2)), NDCL_AXES(0),
                               NULL));
    expect_floats(&a, VALUES(7, 8, 9, 4, 5, 6));
    expect_ok(ndcl_release(&a));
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

    if (device_behind(device)->physical.info.kind == NDCL_DEVICE_CPU) {
        float shared[] = {7, 8};
        device_behind(device)->context.wrap_grain = 0;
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
    device_behind(device)->transfers.staging.bytes_missed = TRANSFER_PIN_AFTER_BYTES;
    ATTEMPT(ndcl_upload(stream, ndcl_new(&a), ndcl_host(sent, NDCL_U8, shape)));
    ATTEMPT(ndcl_download(stream, ndcl_host(back, NDCL_U8, shape), a));
    assert_int_equal(memcmp(back, sent, sizeof sent), 0);
    expect_ok(ndcl_release(&a));
    expect_no_array_left();
    expect_ok(ndcl_free_pinned(device, device_behind(device)->transfers.staging.data));
    device_behind(device)->transfers.staging.data = NULL;
}

TEST(transfers_and_operations_survive_any_fault)
{
    open_scene();
    sweep(operate);
    sweep(do_arithmetic);
    sweep(transfer_small_arrays);
    for (int route = 0; route < 2; route++) {
        device_behind(device)->physical.info.shares_host_memory = route;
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

static void call_reduction_and_checked_kernel(void)
{
    const ndcl_kernel *squares, *corner;
    const ndcl_kernel_options checked = {sizeof checked, .check_bounds = 1};
    ATTEMPT(
        ndcl_define_reduction(&squares, "out f32 y, in f32 x", "y = x * x;", "a + b", "0", NULL));
    ATTEMPT(
        ndcl_define_raw(&corner, "out f32 m[:, :]", "at2(m, 1, 2) = 0;", NDCL_SHAPE(1), &checked));

    ndcl_array a = {0}, b = {0};
    ATTEMPT(ndcl_upload(stream, ndcl_new(&a), MATRIX));
    ATTEMPT(ndcl_call_raw(stream, corner, NDCL_ARGS(a), NDCL_SHAPE(1)));
    const ndcl_array many = ndcl_broadcast(a, NDCL_SHAPE(1 << 16, 2, 3));
    ATTEMPT(
        ndcl_call_reduction(stream, squares, NDCL_ARGS(ndcl_new(&b), many), NDCL_ALL_AXES, NULL));
    expect_floats(&b, VALUES(55 << 16));
    expect_ok(ndcl_release(&a));
    expect_no_array_left();
}

// The text is the doctor's, so that the tests' cache holds one program for both.
static void call_search(void)
{
    const ndcl_kernel *above;
    ndcl_array a = {0}, b = {0};
    ATTEMPT(ndcl_define_search(&above, "above(out i64 first, in T x, T limit)", "x > limit", NULL));
    ATTEMPT(ndcl_upload(stream, ndcl_new(&a), MATRIX));
    const ndcl_array many = ndcl_broadcast(a, NDCL_SHAPE(1 << 16, 2, 3));
    ATTEMPT(ndcl_call_search(stream, above, NDCL_ARGS(ndcl_new(&b), many, ndcl_real(4.5)),
                             NDCL_ALL_AXES, NULL));
    int64_t first = 0;
    ATTEMPT(ndcl_download(stream, ndcl_host(&first, NDCL_I64, NDCL_RANK_0), b));
    assert_int_equal(first, 4);
    expect_ok(ndcl_release(&a) || ndcl_release(&b));
    expect_no_array_left();
}

TEST(users_kernels_survive_any_fault)
{
    sweep(define_record_and_read_back);
    open_scene();
    sweep(call_map);
    sweep(call_reduction_and_checked_kernel);
    sweep(call_search);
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
    open_scene();
    const ndcl_array a = array_filled(stream, NDCL_F32, NDCL_SHAPE(2, 3), 0);
    const pthread_t opener = start_thread(open_later, hold_up(stream));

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
        cmocka_unit_test(transfers_and_operations_survive_any_fault),
        in_scratch(users_kernels_survive_any_fault),
        cmocka_unit_test(a_transfer_that_fails_once_it_is_queued_is_finished_with_the_hosts_memory),
    };
    return cmocka_run_group_tests(tests, NULL, forget_driver_objects);
}
