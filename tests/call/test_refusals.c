// Calls that are refused: each names its cause, launches nothing and changes no array.
#include "interop/tensor.h"
#include "support/arrays/literals.h"
#include "support/devices/inside.h"
#include "support/devices/opening.h"
#include "support/devices/variants.h"
#include "support/harness.h"

#include <inttypes.h>
#include <ndcl_blas.h>
#include <ndcl_dlpack.h>
#include <ndcl_math.h>
#include <stdio.h>
#include <string.h>

static ndcl_stream *stream;
static ndcl_array matrix, integers, result;
static float data[6];
static uint64_t launches;

#define HOST(...) ndcl_host(data, NDCL_F32, NDCL_SHAPE(__VA_ARGS__))

static int make_arrays(void **state)
{
    (void)state;
    stream = ndcl_default_stream(variant_device(NATIVE_KERNELS));
    matrix = array_counting(stream, NDCL_F32, NDCL_SHAPE(2, 3), 0);
    integers = array_counting(stream, NDCL_I32, NDCL_SHAPE(3), 7);
    launches = count_launches(NATIVE_KERNELS);
    return 0;
}

static void expect_no_change(void)
{
    static const float zeros[LENGTH_OF(data)];
    const uint64_t before = launches;
    launches = count_launches(NATIVE_KERNELS);
    assert_int_equal(launches, before);
    assert_int_equal(result.kind, NDCL_KIND_UNSET);
    assert_memory_equal(data, zeros, sizeof data);
    expect_values(stream, matrix, VALUES(0, 1, 2, 3, 4, 5));
    expect_values(stream, integers, VALUES(7, 8, 9));
}

#define expect_refusal(call, status, words) (expect_error(call, status, words), expect_no_change())

static ndcl_status sum(ndcl_array destination, ndcl_array source, ndcl_axes axes)
{
    return ndcl_reduce(stream, destination, NDCL_SUM, source, axes, NULL);
}

TEST(a_bad_axis_is_named_with_the_call_and_the_shape)
{
    expect_refusal(sum(ndcl_new(&result), matrix, NDCL_AXES(2)), NDCL_ERROR_AXIS,
                   "axis 2 is out of range for shape (2, 3)");
    expect_refusal(sum(ndcl_new(&result), matrix, NDCL_AXES(1, -1)), NDCL_ERROR_AXIS,
                   "ndcl_reduce");
    expect_refusal(ndcl_reverse(stream, matrix, NDCL_AXES(0, -3)), NDCL_ERROR_AXIS, "axis -3");
    expect_refusal(ndcl_reverse(stream, matrix, NDCL_AXES(0, 0)), NDCL_ERROR_AXIS, "ndcl_reverse");
}

TEST(a_view_that_could_not_be_made_fails_the_operation_that_receives_it)
{
    const ndcl_array bad = ndcl_transpose(ndcl_flip(matrix, NDCL_AXES(5)));
    expect_refusal(ndcl_copy(stream, ndcl_new(&result), bad), NDCL_ERROR_AXIS, "source: axis 5");
    expect_refusal(ndcl_copy(stream, bad, matrix), NDCL_ERROR_AXIS, "destination: axis 5");
    expect_refusal(ndcl_upload(stream, bad, HOST(2, 3)), NDCL_ERROR_AXIS, "axis 5");
    expect_refusal(ndcl_download(stream, HOST(2, 3), bad), NDCL_ERROR_AXIS, "axis 5");
    expect_refusal(ndcl_reverse(stream, bad, NDCL_NO_AXES), NDCL_ERROR_AXIS, "axis 5");
    expect_refusal(sum(ndcl_new(&result), bad, NDCL_ALL_AXES), NDCL_ERROR_AXIS, "axis 5");
    expect_refusal(ndcl_retain(&result, bad), NDCL_ERROR_AXIS, "axis 5");
}

TEST(a_destination_needs_the_exact_shape)
{
    const ndcl_array row = ndcl_select(matrix, 0, 0);
    expect_refusal(ndcl_copy(stream, matrix, ndcl_transpose(matrix)), NDCL_ERROR_SHAPE, "(3, 2)");
    expect_refusal(ndcl_copy(stream, row, matrix), NDCL_ERROR_SHAPE, "(2, 3)");
    expect_refusal(ndcl_upload(stream, matrix, HOST(6)), NDCL_ERROR_SHAPE, "(2, 3)");
    expect_refusal(ndcl_download(stream, HOST(3, 2), matrix), NDCL_ERROR_SHAPE, "(3, 2)");
    expect_refusal(sum(row, matrix, NDCL_AXES(1)), NDCL_ERROR_SHAPE, "destination");
    expect_refusal(sum(ndcl_slice(matrix, 0, 0, 1, 1), matrix, NDCL_AXES(0)), NDCL_ERROR_SHAPE,
                   "(1, 3)");
}

TEST(only_copy_converts_to_a_lower_kind)
{
    expect_refusal(sum(integers, matrix, NDCL_AXES(0)), NDCL_ERROR_TYPE, "i32");
    expect_refusal(sum(ndcl_new_as(&result, NDCL_U64), integers, NDCL_AXES(0)), NDCL_ERROR_TYPE,
                   "u64");
    expect_refusal(ndcl_upload(stream, integers, HOST(3)), NDCL_ERROR_TYPE, "f32");
    expect_refusal(ndcl_download(stream, ndcl_host(data, NDCL_I32, NDCL_SHAPE(2, 3)), matrix),
                   NDCL_ERROR_TYPE, "i32");
}

TEST(a_view_that_repeats_an_element_cannot_be_written)
{
    const ndcl_array repeated = ndcl_broadcast(ndcl_select(matrix, 0, 0), NDCL_SHAPE(2, 3));
    expect_refusal(ndcl_copy(stream, repeated, matrix), NDCL_ERROR_ARGUMENT, "destination");
    expect_refusal(ndcl_upload(stream, repeated, HOST(2, 3)), NDCL_ERROR_ARGUMENT, "destination");
    expect_refusal(sum(repeated, matrix, NDCL_NO_AXES), NDCL_ERROR_ARGUMENT, "destination");
    expect_refusal(ndcl_reverse(stream, repeated, NDCL_AXES(1)), NDCL_ERROR_ARGUMENT, "array");

    const ndcl_array windows =
        ndcl_host_strided(data, NDCL_F32, NDCL_SHAPE(2, 3), (int64_t[]){1, 1});
    expect_refusal(ndcl_download(stream, windows, matrix), NDCL_ERROR_ARGUMENT, "host");
}

TEST(an_array_of_the_wrong_kind_is_refused)
{
    const ndcl_array unset = {0};
    expect_refusal(ndcl_copy(stream, matrix, HOST(2, 3)), NDCL_ERROR_ARGUMENT, "source");
    expect_refusal(ndcl_copy(stream, HOST(2, 3), matrix), NDCL_ERROR_ARGUMENT, "destination");
    expect_refusal(ndcl_copy(stream, unset, matrix), NDCL_ERROR_ARGUMENT, "unset");
    expect_refusal(ndcl_copy(stream, matrix, ndcl_new(&result)), NDCL_ERROR_ARGUMENT, "source");
    expect_refusal(ndcl_upload(stream, matrix, matrix), NDCL_ERROR_ARGUMENT, "host");
    expect_refusal(ndcl_download(stream, ndcl_new(&result), matrix), NDCL_ERROR_ARGUMENT, "host");
    expect_refusal(ndcl_reverse(stream, HOST(2, 3), NDCL_AXES(0)), NDCL_ERROR_ARGUMENT, "host");
    expect_refusal(ndcl_retain(&result, HOST(2, 3)), NDCL_ERROR_ARGUMENT, "host");
}

TEST(null_pointers_are_refused)
{
    const ndcl_shape shape = NDCL_SHAPE(2);
    expect_refusal(ndcl_allocate(NULL, &result, NDCL_F32, shape), NDCL_ERROR_ARGUMENT, "stream");
    expect_refusal(ndcl_upload(NULL, matrix, HOST(2, 3)), NDCL_ERROR_ARGUMENT, "stream");
    expect_refusal(ndcl_download(NULL, HOST(2, 3), matrix), NDCL_ERROR_ARGUMENT, "stream");
    expect_refusal(ndcl_copy(NULL, matrix, matrix), NDCL_ERROR_ARGUMENT, "stream");
    expect_refusal(ndcl_reverse(NULL, matrix, NDCL_AXES(0)), NDCL_ERROR_ARGUMENT, "stream");
    expect_refusal(ndcl_reduce(NULL, matrix, NDCL_SUM, matrix, NDCL_NO_AXES, NULL),
                   NDCL_ERROR_ARGUMENT, "stream");
    expect_refusal(ndcl_wait(NULL), NDCL_ERROR_ARGUMENT, "stream");
    expect_refusal(ndcl_allocate(stream, NULL, NDCL_F32, shape), NDCL_ERROR_ARGUMENT, "null");
    expect_refusal(ndcl_copy(stream, ndcl_new(NULL), matrix), NDCL_ERROR_ARGUMENT, "null");
    expect_refusal(ndcl_retain(NULL, matrix), NDCL_ERROR_ARGUMENT, "null");
}

TEST(unknown_types_and_reductions_are_refused)
{
    expect_refusal(ndcl_allocate(stream, &result, NDCL_NO_TYPE, NDCL_SHAPE(2)), NDCL_ERROR_TYPE,
                   "type is 0");
    expect_refusal(ndcl_copy(stream, ndcl_new_as(&result, (ndcl_type)99), matrix), NDCL_ERROR_TYPE,
                   "99");
    expect_refusal(
        ndcl_reduce(stream, ndcl_new(&result), (ndcl_reduction)99, matrix, NDCL_ALL_AXES, NULL),
        NDCL_ERROR_ARGUMENT, "99");
    expect_refusal(ndcl_reduce(stream, ndcl_new(&result), NDCL_SUM, matrix, NDCL_ALL_AXES,
                               &(ndcl_reduce_options){.keep_axes = 1}),
                   NDCL_ERROR_ARGUMENT, "options.size");
}

#define RESERVED_IN(type) (&(type){sizeof(type), .reserved = 1})

static void expect_unknown_field(ndcl_status status)
{
    expect_refusal(status, NDCL_ERROR_UNSUPPORTED, "options sets a field");
}

TEST(a_reserved_field_that_is_set_is_refused)
{
    const ndcl_array fresh = ndcl_new(&result);
    const ndcl_kernel *kernel;
    ndcl_event *event;
    ndcl_manifest *manifest;
    struct DLManagedTensor *tensor;
    expect_ok(ndcl_create_manifest(&manifest));
    expect_ok(ndcl_add_signature(manifest, "copy.w4"));
    expect_ok(ndcl_export_dlpack(stream, &tensor, matrix, NULL));

    expect_unknown_field(
        ndcl_apply(stream, fresh, NDCL_EXP, NDCL_ARGS(matrix), RESERVED_IN(ndcl_apply_options)));
    expect_unknown_field(ndcl_linspace(stream, fresh, 0, 1, 5, RESERVED_IN(ndcl_linspace_options)));
    expect_unknown_field(
        ndcl_define_map(&kernel, "out f32 x", "x = 1;", RESERVED_IN(ndcl_kernel_options)));
    expect_unknown_field(ndcl_record_event(stream, &event, RESERVED_IN(ndcl_event_options)));
    expect_unknown_field(
        ndcl_format_source(manifest, 0, NULL, 0, NULL, RESERVED_IN(ndcl_source_options)));
    expect_unknown_field(
        ndcl_import_dlpack(stream, &result, tensor, RESERVED_IN(ndcl_import_options)));
    expect_unknown_field(
        ndcl_export_dlpack(stream, &tensor, matrix, RESERVED_IN(ndcl_export_options)));
    tensor->deleter(tensor);
    ndcl_destroy_manifest(manifest);
}

TEST(an_array_too_large_is_refused_at_once)
{
    const int64_t huge = INT64_C(1) << 32,
                  limit = (int64_t)variant_info(NATIVE_KERNELS).max_allocation;
    const ndcl_array vast = ndcl_broadcast(matrix, NDCL_SHAPE(huge, 1024, 2, 3));
    expect_refusal(ndcl_allocate(stream, &result, NDCL_U8, NDCL_SHAPE(huge, huge)),
                   NDCL_ERROR_SHAPE, "overflow");
    expect_refusal(ndcl_allocate(stream, &result, NDCL_U8, NDCL_SHAPE(-1)), NDCL_ERROR_SHAPE,
                   "negative");
    char figures[100];
    snprintf(figures, sizeof figures, "%" PRId64 " bytes is over the device's limit of %" PRId64,
             limit + 1, limit);
    expect_refusal(ndcl_allocate(stream, &result, NDCL_U8, NDCL_SHAPE(limit + 1)),
                   NDCL_ERROR_DEVICE_MEMORY, figures);
    expect_refusal(ndcl_copy(stream, ndcl_new(&result), vast), NDCL_ERROR_DEVICE_MEMORY, "limit");
}

// Each source is sound, but the result's size is not.
TEST(a_result_whose_size_overflows_is_refused)
{
    ndcl_array byte = array_filled(stream, NDCL_U8, NDCL_RANK_0, 0), parts[16];
    const ndcl_array vast = ndcl_broadcast(byte, NDCL_SHAPE(INT64_C(1) << 60));
    for (int i = 0; i < LENGTH_OF(parts); i++)
        parts[i] = vast;
    const ndcl_array fresh = ndcl_new(&result);
    expect_refusal(ndcl_copy(stream, ndcl_new_as(&result, NDCL_C64), vast), NDCL_ERROR_SHAPE,
                   "overflow");
    expect_refusal(sum(fresh, vast, NDCL_NO_AXES), NDCL_ERROR_SHAPE, "overflow");
    expect_refusal(ndcl_scan(stream, fresh, NDCL_SUM, vast, 0, NULL), NDCL_ERROR_SHAPE, "overflow");
    expect_refusal(ndcl_concatenate(stream, fresh, LENGTH_OF(parts), parts, 0), NDCL_ERROR_SHAPE,
                   "overflow");
    expect_ok(ndcl_release(&byte));
}

// `bad` has the shape of `matrix`.
static void expect_refusal_in_each_place(ndcl_array bad, const char *words)
{
    const ndcl_status status = NDCL_ERROR_HANDLE;
    const ndcl_axes none = NDCL_NO_AXES;
    const ndcl_array fresh = ndcl_new(&result);
    expect_refusal(ndcl_upload(stream, bad, HOST(2, 3)), status, words);
    expect_refusal(ndcl_download(stream, HOST(2, 3), bad), status, words);
    expect_refusal(ndcl_reverse(stream, bad, none), status, words);
    expect_refusal(ndcl_find(stream, bad, matrix, NDCL_GT, matrix, none, NULL), status, words);
    expect_refusal(ndcl_concatenate(stream, fresh, 2, (ndcl_array[]){matrix, bad}, 0), status,
                   words);
    for (int i = 0; i < 2; i++) {
        const ndcl_array a = i ? bad : matrix, b = i ? matrix : bad;
        expect_refusal(ndcl_copy(stream, a, b), status, words);
        expect_refusal(ndcl_roll(stream, a, b, NDCL_AXES(0), (int64_t[]){1}), status, words);
        expect_refusal(ndcl_concatenate(stream, a, 1, &b, 0), status, words);
        expect_refusal(sum(a, b, none), status, words);
        expect_refusal(ndcl_reduce_with_values(stream, fresh, a, NDCL_ARGMAX, b, none, NULL),
                       status, words);
        expect_refusal(ndcl_find(stream, fresh, a, NDCL_GT, b, none, NULL), status, words);
        expect_refusal(ndcl_scan(stream, a, NDCL_SUM, b, 0, NULL), status, words);
        expect_refusal(ndcl_apply(stream, a, NDCL_ADD, NDCL_ARGS(matrix, b), NULL), status, words);
        expect_refusal(ndcl_weighted_sum(stream, a, 1, &b, HOST(1)), status, words);
        expect_refusal(ndcl_matmul(stream, fresh, a, ndcl_transpose(b), NULL), status, words);
        expect_refusal(ndcl_copy_between(stream, a, stream, b), status, words);
    }
}

TEST(a_stale_array_or_one_of_another_device_is_refused_in_each_place)
{
    ndcl_device *other = open_with((ndcl_open_options){0});
    ndcl_array a = array_filled(ndcl_default_stream(other), NDCL_F32, NDCL_SHAPE(2, 3), 9);
    expect_refusal_in_each_place(a, "another device");
    ndcl_close(other);
    expect_refusal_in_each_place(a, "closed");

    a = array_filled(stream, NDCL_F32, NDCL_SHAPE(2, 3), 9);
    const ndcl_array copy = a;
    expect_ok(ndcl_release(&a));
    expect_refusal_in_each_place(copy, "released");
}

TEST(without_fp64_arithmetic_in_f64_is_refused_before_anything_is_written)
{
    ndcl_array doubles = {0};
    expect_ok(ndcl_allocate(stream, &doubles, NDCL_F64, NDCL_SHAPE(3)));
    const ndcl_array row = ndcl_select(matrix, 0, 0);
    device_traits *traits = &device_behind(variant_device(NATIVE_KERNELS))->physical.traits;
    const bool has_fp64 = traits->has_fp64;
    traits->has_fp64 = false;

    expect_refusal(ndcl_reduce(stream, ndcl_new(&result), NDCL_MEAN, integers, NDCL_AXES(0), NULL),
                   NDCL_ERROR_UNSUPPORTED, "ask for f32");
    expect_refusal(ndcl_scan(stream, doubles, NDCL_SUM, doubles, 0, NULL), NDCL_ERROR_UNSUPPORTED,
                   "f32 on the host");
    expect_refusal(
        ndcl_reduce_with_values(stream, row, doubles, NDCL_ARGMAX, matrix, NDCL_AXES(0), NULL),
        NDCL_ERROR_UNSUPPORTED, "cast.f32.f64");
    expect_refusal(
        ndcl_reduce_with_values(stream, doubles, row, NDCL_ARGMAX, matrix, NDCL_AXES(0), NULL),
        NDCL_ERROR_UNSUPPORTED, "cast.i64.f64");
    traits->has_fp64 = has_fp64;
    expect_ok(ndcl_release(&doubles));
}

// Bindings fill the struct in themselves.
TEST(a_view_that_leaves_its_buffer_is_refused)
{
    ndcl_array before = ndcl_transpose(matrix), after = before;
    before.offset = -1;
    after.shape[1] = 1 << 20;
    expect_refusal(ndcl_reverse(stream, before, NDCL_AXES(0)), NDCL_ERROR_SHAPE, "buffer");
    expect_refusal(ndcl_copy(stream, ndcl_new(&result), after), NDCL_ERROR_SHAPE, "buffer");
}

TEST(a_stream_keeps_the_message_of_its_own_latest_failure)
{
    ndcl_stream *second = NULL;
    expect_ok(ndcl_create_stream(variant_device(NATIVE_KERNELS), &second));
    assert_string_equal(ndcl_stream_error(second), "");
    expect_refusal(ndcl_reverse(second, matrix, NDCL_AXES(8)), NDCL_ERROR_AXIS, "axis 8");
    assert_string_equal(ndcl_stream_error(second), ndcl_last_error());
    expect_refusal(ndcl_reverse(stream, matrix, NDCL_AXES(9)), NDCL_ERROR_AXIS, "axis 9");
    assert_non_null(strstr(ndcl_stream_error(second), "axis 8"));
    ndcl_destroy_stream(second);
}

TEST(a_constant_of_the_wrong_enum_is_answered_with_the_one_that_was_meant)
{
    static const struct {
        int given;
        const char *advice;
    } functions[] = {{NDCL_MAX, "for the reduction NDCL_MAX, write NDCL_MAXIMUM"},
                     {NDCL_NANMIN, "NDCL_NANMIN, write NDCL_FMIN"},
                     {NDCL_GT, "for the comparison NDCL_GT, write NDCL_GREATER"},
                     {NDCL_MEAN, "mean is a reduction, which ndcl_reduce takes"}};
    const ndcl_array to = ndcl_new(&result);
    for (int i = 0; i < LENGTH_OF(functions); i++)
        expect_refusal(ndcl_apply(stream, to, (ndcl_function)functions[i].given,
                                  NDCL_ARGS(matrix, matrix), NULL),
                       NDCL_ERROR_ARGUMENT, functions[i].advice);
    expect_refusal(
        ndcl_reduce(stream, to, (ndcl_reduction)NDCL_MAXIMUM, matrix, NDCL_ALL_AXES, NULL),
        NDCL_ERROR_ARGUMENT, "NDCL_MAXIMUM, write NDCL_MAX");
    expect_refusal(ndcl_scan(stream, to, (ndcl_reduction)NDCL_ADD, matrix, 0, NULL),
                   NDCL_ERROR_ARGUMENT, "NDCL_ADD, write NDCL_SUM");
    expect_refusal(
        ndcl_find(stream, to, matrix, (ndcl_comparison)NDCL_LESS, matrix, NDCL_AXES(0), NULL),
        NDCL_ERROR_ARGUMENT, "NDCL_LESS, write NDCL_LT");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_axis_is_named_with_the_call_and_the_shape),
        cmocka_unit_test(a_view_that_could_not_be_made_fails_the_operation_that_receives_it),
        cmocka_unit_test(a_destination_needs_the_exact_shape),
        cmocka_unit_test(only_copy_converts_to_a_lower_kind),
        cmocka_unit_test(a_view_that_repeats_an_element_cannot_be_written),
        cmocka_unit_test(an_array_of_the_wrong_kind_is_refused),
        cmocka_unit_test(null_pointers_are_refused),
        cmocka_unit_test(unknown_types_and_reductions_are_refused),
        cmocka_unit_test(a_reserved_field_that_is_set_is_refused),
        cmocka_unit_test(an_array_too_large_is_refused_at_once),
        cmocka_unit_test(a_result_whose_size_overflows_is_refused),
        cmocka_unit_test(a_stale_array_or_one_of_another_device_is_refused_in_each_place),
        cmocka_unit_test(without_fp64_arithmetic_in_f64_is_refused_before_anything_is_written),
        cmocka_unit_test(a_view_that_leaves_its_buffer_is_refused),
        cmocka_unit_test(a_stream_keeps_the_message_of_its_own_latest_failure),
        cmocka_unit_test(a_constant_of_the_wrong_enum_is_answered_with_the_one_that_was_meant),
    };
    return cmocka_run_group_tests(tests, make_arrays, close_variants);
}
