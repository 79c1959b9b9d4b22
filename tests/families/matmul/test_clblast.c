// The real CLBlast: its products, its programs in our cache, and its use among several devices,
// threads and other callers.
#include "families/matmul/clblast/library.h"
#include "support/arrays/literals.h"
#include "support/concurrency.h"
#include "support/devices/inside.h"
#include "support/devices/opening.h"
#include "support/devices/variants.h"
#include "support/dice.h"
#include "support/families/products.h"
#include "support/scratch.h"

#include <clblast_c.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static const ndcl_matmul_options by_clblast = {sizeof by_clblast, .kernels = NDCL_MATMUL_CLBLAST};

// Threes, uploaded as they are so that no other program is needed.
static ndcl_status multiply_threes(ndcl_stream *stream, ndcl_shape shape,
                                   const ndcl_matmul_options *options, float *last)
{
    float data[40 * 40];
    for (int i = 0; i < LENGTH_OF(data); i++)
        data[i] = 3;
    ndcl_array a = {0}, c = {0};
    ndcl_status status = ndcl_upload(stream, ndcl_new(&a), ndcl_host(data, NDCL_F32, shape));
    if (!status) status = ndcl_matmul(stream, ndcl_new(&c), a, a, options);
    if (!status) status = ndcl_download(stream, ndcl_host(data, NDCL_F32, ndcl_shape_of(c)), c);
    *last = status ? 0 : data[ndcl_count(c) - 1];
    ndcl_release(&a);
    ndcl_release(&c);
    return status;
}

static void expect_product(ndcl_device *device, ndcl_shape shape,
                           const ndcl_matmul_options *options)
{
    float last;
    expect_ok(multiply_threes(ndcl_default_stream(device), shape, options, &last));
    assert_true(last == 9 * (float)shape.length[0]);
}

static void expect_programs(ndcl_device *device, uint64_t compiled, uint64_t loaded)
{
    assert_int_equal(counters_of(device).compiled, compiled);
    assert_int_equal(counters_of(device).loaded, loaded);
}

static bool has_loaded_clblast(void)
{
    return dlopen("libclblast.so.1", RTLD_NOW | RTLD_NOLOAD);
}

TEST(clblast_is_loaded_only_by_a_product_that_may_use_it)
{
    ndcl_device *device = open_with((ndcl_open_options){0});
    const ndcl_matmul_options own = {sizeof own, .kernels = NDCL_MATMUL_OWN};
    expect_product(device, NDCL_SHAPE(40, 40), &own);
    assert_false(has_loaded_clblast());
    expect_product(device, NDCL_SHAPE(2, 2), NULL);
    assert_int_equal(has_loaded_clblast(),
                     device_behind(device)->physical.traits.shape == SHAPE_GPU);
    expect_product(device, NDCL_SHAPE(2, 2), &by_clblast);
    assert_true(has_loaded_clblast());
    ndcl_close(device);
}

TEST(a_tiny_product_loads_the_programs_that_a_larger_one_needs)
{
    ndcl_device *device = open_with((ndcl_open_options){.record = "used"});
    const bool is_default = device_behind(device)->physical.traits.shape == SHAPE_GPU;
    expect_product(device, NDCL_SHAPE(1, 1), is_default ? NULL : &by_clblast);
    const ndcl_counters first = counters_of(device);
    assert_int_equal(first.compiled + first.loaded, 2);
    expect_product(device, NDCL_SHAPE(40, 40), &by_clblast);
    expect_programs(device, first.compiled, first.loaded);
    ndcl_close(device);
    expect_text("used", "ndcl manifest 1\ncopy.w4\ngemm.f32\nmatmul.f32\n");
}

TEST(a_beta_of_zero_records_the_cast_that_another_beta_needs)
{
    ndcl_device *device =
        open_with((ndcl_open_options){.cache_dir = "empty", .cache_only = 1, .record = "used"});
    ndcl_stream *stream = ndcl_default_stream(device);
    ndcl_array a, c;
    expect_ok(ndcl_allocate(stream, &a, NDCL_F32, NDCL_SHAPE(2, 2)));
    expect_ok(ndcl_allocate(stream, &c, NDCL_F16, NDCL_SHAPE(2, 2)));
    const ndcl_matmul_options own = {sizeof own, .kernels = NDCL_MATMUL_OWN};
    expect_error(ndcl_gemm(stream, c, ndcl_real(1), a, a, ndcl_real(0), &own),
                 NDCL_ERROR_NOT_CACHED, "matmul.f32");
    ndcl_close(device);
    expect_text("used", "ndcl manifest 1\ncast.f16.f32\nmatmul.f32\n");
}

// CLBlast has the program in its own cache by then, and must not be served from that.
TEST(each_opening_of_a_device_gets_the_program_through_our_cache)
{
    ndcl_device *first = open_with((ndcl_open_options){0});
    expect_product(first, NDCL_SHAPE(40, 40), &by_clblast);
    ndcl_device *second = open_with((ndcl_open_options){.cache_only = 1});
    expect_product(second, NDCL_SHAPE(40, 40), &by_clblast);
    expect_programs(second, 0, 2);
    expect_product(first, NDCL_SHAPE(33, 33), &by_clblast);
    ndcl_close(first);
    expect_product(second, NDCL_SHAPE(33, 33), &by_clblast);
    ndcl_close(second);

    float last;
    ndcl_device *third = open_with((ndcl_open_options){.cache_dir = "empty", .cache_only = 1});
    expect_error(
        multiply_threes(ndcl_default_stream(third), NDCL_SHAPE(40, 40), &by_clblast, &last),
        NDCL_ERROR_NOT_CACHED, "ndcl_matmul: matmul.f32: not in the cache");
    ndcl_close(third);
}

TEST(without_an_icd_loader_our_kernels_serve)
{
    ndcl_device *device = open_with((ndcl_open_options){.record = "used"});
    assert_true(device_behind(device)->physical.traits.has_blas);
    device_behind(device)->physical.traits.has_blas = false;
    expect_product(device, NDCL_SHAPE(40, 40), &by_clblast);
    assert_int_equal(counters_of(device).compiled + counters_of(device).loaded, 1);

    ndcl_manifest *manifest;
    expect_ok(ndcl_create_manifest(&manifest));
    expect_ok(ndcl_add_signature(manifest, "gemm.f32"));
    expect_ok(ndcl_complete_manifest(manifest, device));
    assert_string_equal(ndcl_signature_at(manifest, 0), "matmul.f32");
    ndcl_destroy_manifest(manifest);
    ndcl_close(device);
    expect_text("used", "ndcl manifest 1\ncopy.w4\ngemm.f32\nmatmul.f32\n");
}

// Returns null if all its products are right.
static void *multiply_repeatedly(void *device)
{
    ndcl_stream *stream;
    if (ndcl_create_stream(device, &stream)) return device;
    for (int64_t side = 1; side <= 40; side++) {
        float last;
        const ndcl_shape shape = side % 3 ? NDCL_SHAPE(side, side) : NDCL_SHAPE(side);
        if (multiply_threes(stream, shape, &by_clblast, &last) || last != 9 * (float)side)
            return device;
    }
    return NULL;
}

TEST(threads_multiply_at_once_on_two_devices)
{
    ndcl_device *devices[] = {open_with((ndcl_open_options){0}), open_with((ndcl_open_options){0})};
    pthread_t threads[6];
    for (int i = 0; i < LENGTH_OF(threads); i++)
        threads[i] = start_thread(multiply_repeatedly, devices[i % 2]);
    for (int i = 0; i < LENGTH_OF(threads); i++) {
        void *failure;
        pthread_join(threads[i], &failure);
        assert_null(failure);
    }
    ndcl_close(devices[0]);
    ndcl_close(devices[1]);
}

// With our parameters, it would find our entry in CLBlast's cache of binaries if we shared that.
TEST(an_application_may_call_clblast_itself)
{
    ndcl_device *device = open_with((ndcl_open_options){0});
    ndcl_stream *stream = ndcl_default_stream(device);
    expect_product(device, NDCL_SHAPE(5), &by_clblast);

    __typeof__(CLBlastSdot) *dot;
    __typeof__(CLBlastOverrideParameters) *tune;
    memcpy(&dot, &(void *){os_find_function("libclblast.so.1", "CLBlastSdot")}, sizeof dot);
    memcpy(&tune, &(void *){os_find_function("libclblast.so.1", "CLBlastOverrideParameters")},
           sizeof tune);
    assert_int_equal(tune(device_behind(device)->physical.id, "Xdot", CLBlastPrecisionSingle, 2,
                          (const char *[]){"WGS1", "WGS2"}, (size_t[]){4, 4}),
                     CLBlastSuccess);
    float data[] = {0, 3, 4};
    cl_mem memory = clCreateBuffer(device_behind(device)->context.id, CL_MEM_COPY_HOST_PTR,
                                   sizeof data, data, NULL);
    assert_int_equal(
        dot(2, memory, 0, memory, 1, 1, memory, 1, 1, &stream_behind(stream)->queue.id, NULL), 0);
    clEnqueueReadBuffer(stream_behind(stream)->queue.id, memory, CL_TRUE, 0, sizeof data, data, 0,
                        NULL, NULL);
    clReleaseMemObject(memory);
    assert_true(data[0] == 25);

    expect_product(device, NDCL_SHAPE(7), &by_clblast);
    ndcl_close(device);
}

TEST(memory_that_is_wrapped_at_any_address_is_multiplied)
{
    enum { SIDE = 64, COUNT = SIDE * SIDE };
    static _Alignas(128) float data[1 + 2 * COUNT];
    ndcl_device *device = open_with((ndcl_open_options){0});
    ndcl_stream *stream = ndcl_default_stream(device);
    for (int i = 0; i < COUNT; i++)
        data[1 + i] = 2;
    ndcl_array a = {0}, c = {0};
    const ndcl_shape shape = NDCL_SHAPE(SIDE, SIDE);
    const ndcl_status status = ndcl_wrap(stream, &a, ndcl_host(data + 1, NDCL_F32, shape));
    if (device_behind(device)->physical.info.kind == NDCL_DEVICE_CPU ||
        status != NDCL_ERROR_UNSUPPORTED) {
        expect_ok(status);
        expect_ok(ndcl_wrap(stream, &c, ndcl_host(data + 1 + COUNT, NDCL_F32, shape)));
        expect_ok(ndcl_matmul(stream, c, a, a, &by_clblast));
        expect_values(stream, c, VALUES(4 * SIDE));
    }
    ndcl_close(device);
}

TEST(clblast_multiplies_the_views_that_it_can_express)
{
    enum { CASES = 200 };
    const ndcl_type types[] = {NDCL_F32, NDCL_C64, NDCL_F64, NDCL_C128};
    for (int t = 0; t < (testing_in_full() ? LENGTH_OF(types) : 2); t++) {
        if (!computes_in(NATIVE_KERNELS, types[t])) continue;
        for (int i = 0; i < case_count(CASES); i++) {
            begin_case(t * CASES + i);
            check_product(variant_stream(NATIVE_KERNELS), types[t], roll_blas_product());
        }
    }
}

// A GPU's own settings choose other kernels for these than for small products.
TEST(clblast_multiplies_large_matrices)
{
    const ndcl_type types[] = {NDCL_F32, NDCL_C64, NDCL_F64, NDCL_C128};
    const int64_t sides[][3] = {{1280, 1024, 1152}, {1100, 1101, 1203}};
    if (!testing_in_full() || variant_info(NATIVE_KERNELS).kind != NDCL_DEVICE_GPU) skip();
    for (int i = 0; i < 2 * LENGTH_OF(types); i++) {
        const int64_t *side = sides[i % 2];
        if (!computes_in(NATIVE_KERNELS, types[i / 2])) continue;
        begin_case(i);
        check_product(variant_stream(NATIVE_KERNELS), types[i / 2],
                      (product_case){NDCL_SHAPE(side[0], side[1]), NDCL_SHAPE(side[1], side[2]),
                                     i % 2 ? BLAS_VIEWS : PLAIN_VIEWS, NDCL_MATMUL_CLBLAST});
    }
}

TEST(a_product_succeeds_without_room_for_clblasts_copies)
{
    ndcl_device *device = open_with((ndcl_open_options){0});
    ndcl_stream *stream = ndcl_default_stream(device);
    const ndcl_array a = array_filled(stream, NDCL_F32, NDCL_SHAPE(1501, 1501), 1);
    const ndcl_array c = array_filled(stream, NDCL_F32, NDCL_SHAPE(1501, 1501), 0);
    expect_ok(ndcl_set_memory_limit(device, memory_of(device).in_use + (1 << 20)));
    expect_ok(ndcl_matmul(stream, c, a, a, &by_clblast));
    expect_values(stream, c, VALUES(1501));
    ndcl_close(device);
}

// Long sums are cut into chunks, whose totals need room too, though for one matrix at a time.
TEST(each_product_of_a_stack_reuses_the_little_room_there_is)
{
    ndcl_device *device = open_with((ndcl_open_options){0});
    ndcl_stream *stream = ndcl_default_stream(device);
    const ndcl_array a = array_filled(stream, NDCL_F32, NDCL_SHAPE(200, 17, 1024), 1);
    const ndcl_array c = array_filled(stream, NDCL_F32, NDCL_SHAPE(200, 17, 17), 0);
    expect_ok(ndcl_set_memory_limit(device, memory_of(device).in_use + (64 << 10)));
    expect_ok(ndcl_matmul(stream, c, a, ndcl_permute(a, NDCL_AXES(0, 2, 1)), &by_clblast));
    expect_values(stream, c, VALUES(1024));
    ndcl_close(device);
}

TEST(clblast_squares_a_matrix_in_place)
{
    ndcl_stream *stream = variant_stream(NATIVE_KERNELS);
    const ndcl_array a = array_filled(stream, NDCL_F32, NDCL_SHAPE(999, 999), 1);
    expect_ok(ndcl_matmul(stream, a, a, a, &by_clblast));
    expect_values(stream, a, VALUES(999));
}

static bool text_has(const physical_device *device, const char *definition)
{
    char *text;
    expect_ok(assemble_blas_program(device, matmul_signature(BLAS_GEMM, NDCL_F32), &text));
    const bool has = strstr(text, definition);
    free(text);
    return has;
}

static void check_tuning(ndcl_device *device, const char *tiles, const char *kernel)
{
    const file_path tuning = os_path("Xgemm GEMMK=1 KREG=4 KWG=1 KWI=1 MDIMC=4 NDIMC=4 MDIMA=4 "
                                     "NDIMB=4 SA=0 SB=0 STRM=0 STRN=0 VWM=4 VWN=4 %s",
                                     tiles);
    expect_ok(tune_blas(&device_behind(device)->physical, NDCL_F32,
                        "GemmRoutine XGEMM_MIN_INDIRECT_SIZE=0"));
    expect_ok(tune_blas(&device_behind(device)->physical, NDCL_F32, tuning.text));
    assert_true(text_has(&device_behind(device)->physical, kernel));
    for (int i = 0; i < 50 && testing_in_full(); i++) {
        begin_case(i);
        check_product(ndcl_default_stream(device), NDCL_F32, roll_blas_product());
    }
    ndcl_close(device);
}

// It comes last, since a tuning lasts as long as the process.
TEST(a_tuning_that_clblast_gets_wrong_is_replaced)
{
    check_tuning(open_with((ndcl_open_options){0}), "MWG=16 NWG=16",
                 "#define GEMMK 1\n#define KREG");
    check_tuning(open_with((ndcl_open_options){0}), "MWG=32 NWG=16",
                 "#define GEMMK 0\n#define KREG");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        in_scratch(clblast_is_loaded_only_by_a_product_that_may_use_it),
        in_scratch(a_tiny_product_loads_the_programs_that_a_larger_one_needs),
        in_scratch(a_beta_of_zero_records_the_cast_that_another_beta_needs),
        in_scratch(each_opening_of_a_device_gets_the_program_through_our_cache),
        in_scratch(without_an_icd_loader_our_kernels_serve),
        in_scratch(threads_multiply_at_once_on_two_devices),
        in_scratch(an_application_may_call_clblast_itself),
        in_scratch(memory_that_is_wrapped_at_any_address_is_multiplied),
        cmocka_unit_test(clblast_multiplies_the_views_that_it_can_express),
        cmocka_unit_test(clblast_multiplies_large_matrices),
        cmocka_unit_test(a_product_succeeds_without_room_for_clblasts_copies),
        cmocka_unit_test(each_product_of_a_stack_reuses_the_little_room_there_is),
        cmocka_unit_test(clblast_squares_a_matrix_in_place),
        in_scratch(a_tuning_that_clblast_gets_wrong_is_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
