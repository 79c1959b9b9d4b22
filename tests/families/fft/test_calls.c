// What the transforms take and give, beside their arithmetic.
#include "runtime/memory/tables.h"
#include "support/arrays/literals.h"
#include "support/devices/inside.h"
#include "support/devices/variants.h"
#include "support/harness.h"

#include <ndcl_cache.h>
#include <ndcl_fft.h>

static void expect_made(ndcl_stream *stream, ndcl_array *made, ndcl_type type, value_list values)
{
    assert_int_equal(made->type, type);
    expect_values(stream, *made, values);
    expect_ok(ndcl_release(made));
}

TEST(the_destination_tells_a_real_inverse_its_length)
{
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    ndcl_array bins = array_of(s, NDCL_C64, NDCL_SHAPE(3), VALUES(20, 0, 0)), even;
    ndcl_array odd = array_filled(s, NDCL_F32, NDCL_SHAPE(5), 0);
    expect_ok(ndcl_irfft(s, ndcl_new(&even), bins, NDCL_ALL_AXES, NULL));
    expect_shape(even, NDCL_SHAPE(4));
    expect_made(s, &even, NDCL_F32, VALUES(5));
    expect_error(ndcl_irfft(s, ndcl_slice(odd, 0, 0, 3, 1), bins, NDCL_ALL_AXES, NULL),
                 NDCL_ERROR_SHAPE,
                 "length 3 along axis 0, which needs 2 frequencies, but the source has 3");
    expect_error(ndcl_irfft(s, ndcl_new(&even), ndcl_slice(bins, 0, 0, 1, 1), NDCL_ALL_AXES, NULL),
                 NDCL_ERROR_SHAPE, "too few");
    expect_ok(ndcl_irfft(s, odd, bins, NDCL_ALL_AXES, NULL));
    expect_made(s, &odd, NDCL_F32, VALUES(4));
    expect_ok(ndcl_release(&bins));
}

TEST(a_transform_that_has_no_meaning_is_refused)
{
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    ndcl_array a = array_filled(s, NDCL_C64, NDCL_SHAPE(2, 4), 1), result;
    ndcl_array real = array_filled(s, NDCL_F32, NDCL_SHAPE(2, 4), 1);
    const ndcl_array to = ndcl_new(&result);
    ndcl_fft_options options = {sizeof options, .lengths = NDCL_SHAPE(0)};
    expect_error(ndcl_fft(s, to, a, NDCL_AXES(1), &options), NDCL_ERROR_SHAPE,
                 "length along axis 1 is 0");
    expect_error(ndcl_fft(s, to, ndcl_slice(a, 1, 0, 0, 1), NDCL_AXES(1), NULL), NDCL_ERROR_SHAPE,
                 "at least 1");
    expect_error(ndcl_ifft(s, to, a, NDCL_ALL_AXES, &options), NDCL_ERROR_ARGUMENT,
                 "1 lengths, but there are 2 axes");
    expect_error(ndcl_rfft(s, to, a, NDCL_AXES(1), NULL), NDCL_ERROR_TYPE, "not real");
    expect_error(ndcl_rfft(s, to, real, NDCL_NO_AXES, NULL), NDCL_ERROR_ARGUMENT,
                 "at least one axis");
    expect_error(ndcl_fft(s, real, a, NDCL_AXES(1), NULL), NDCL_ERROR_TYPE, "the result is c64");
    expect_error(ndcl_fft(s, to, a, NDCL_AXES(1, -1), NULL), NDCL_ERROR_AXIS, "repeated");
    options.lengths = NDCL_SHAPE(INT64_MAX);
    assert_int_not_equal(ndcl_rfft(s, to, real, NDCL_AXES(1), &options), NDCL_OK);
    assert_int_not_equal(ndcl_irfft(s, to, a, NDCL_AXES(1), &options), NDCL_OK);
    options = (ndcl_fft_options){sizeof options, .norm = 3};
    expect_error(ndcl_fft(s, to, a, NDCL_AXES(1), &options), NDCL_ERROR_ARGUMENT, "options.norm");
    expect_ok(ndcl_release(&a) || ndcl_release(&real));
}

TEST(empty_sources_are_padded_and_empty_batches_stay_empty)
{
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    ndcl_array a = array_filled(s, NDCL_F32, NDCL_SHAPE(2, 0), 1), result;
    ndcl_fft_options options = {sizeof options, .lengths = NDCL_SHAPE(67, 3)};
    expect_ok(ndcl_fft(s, ndcl_new(&result), a, NDCL_AXES(1, 0), &options));
    expect_shape(result, NDCL_SHAPE(3, 67));
    expect_made(s, &result, NDCL_C64, VALUES(0));
    expect_ok(ndcl_rfft(s, ndcl_new(&result), a, NDCL_AXES(0), NULL));
    expect_shape(result, NDCL_SHAPE(2, 0));
    expect_ok(ndcl_release(&a) || ndcl_release(&result));
}

TEST(integers_are_transformed_in_the_precision_that_is_asked_for)
{
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    ndcl_array a = array_of(s, NDCL_I16, NDCL_SHAPE(4), VALUES(3, 1, 0, 1)), result;
    expect_ok(ndcl_fft(s, ndcl_new_as(&result, NDCL_C64), a, NDCL_ALL_AXES, NULL));
    expect_made(s, &result, NDCL_C64, VALUES(5, 3, 1, 3));
    const ndcl_status status = ndcl_rfft(s, ndcl_new(&result), a, NDCL_ALL_AXES, NULL);
    expect_error(status, computes_in(NATIVE_KERNELS, NDCL_F64) ? NDCL_OK : NDCL_ERROR_UNSUPPORTED,
                 "");
    if (!status) expect_made(s, &result, NDCL_C128, VALUES(5, 3, 1));
    expect_ok(ndcl_release(&a));
}

TEST(a_source_that_overlaps_the_destination_is_read_first)
{
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    ndcl_array a = array_counting(s, NDCL_C64, NDCL_SHAPE(2, 2), 1);
    expect_ok(ndcl_fft(s, a, ndcl_transpose(a), NDCL_AXES(1), NULL));
    expect_made(s, &a, NDCL_C64, VALUES(4, -2, 6, -2));
}

TEST(frequencies_are_in_numpys_order_and_shifts_sort_them)
{
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    ndcl_array odd, even, halved;
    expect_ok(ndcl_fftfreq(s, ndcl_new_as(&odd, NDCL_F32), 5, 0.1));
    expect_values(s, odd, VALUES(0, 2, 4, -4, -2));
    expect_ok(ndcl_fftshift(s, odd, odd, NDCL_ALL_AXES));
    expect_values(s, odd, VALUES(-4, -2, 0, 2, 4));
    expect_ok(ndcl_ifftshift(s, odd, odd, NDCL_AXES(-1)));
    expect_made(s, &odd, NDCL_F32, VALUES(0, 2, 4, -4, -2));
    expect_ok(ndcl_fftfreq(s, ndcl_new_as(&even, NDCL_F32), 4, 0.25));
    expect_made(s, &even, NDCL_F32, VALUES(0, 1, -2, -1));
    expect_ok(ndcl_rfftfreq(s, ndcl_new_as(&halved, NDCL_F32), 4, 0.25));
    expect_made(s, &halved, NDCL_F32, VALUES(0, 1, 2));
    expect_error(ndcl_fftfreq(s, ndcl_new(&odd), 0, 1), NDCL_ERROR_SHAPE, "at least 1");
    expect_error(ndcl_rfftfreq(s, ndcl_new(&odd), 4, 0), NDCL_ERROR_ARGUMENT, "spacing");
}

// The tables of the first transforms make way while those are still queued.
TEST(a_device_keeps_only_the_latest_tables_of_roots)
{
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    ndcl_array impulse = array_filled(s, NDCL_F32, NDCL_SHAPE(1), 3), results[2 * KEPT_TABLES];
    for (int i = 0; i < LENGTH_OF(results); i++) {
        const ndcl_fft_options options = {sizeof options,
                                          .lengths = NDCL_SHAPE((1 + i % 61) << i / 61 * 2)};
        expect_ok(ndcl_rfft(s, ndcl_new(&results[i]), impulse, NDCL_ALL_AXES, &options));
    }
    for (int i = 0; i < LENGTH_OF(results); i++)
        expect_made(s, &results[i], NDCL_C64, VALUES(3));
    const table_cache *tables = &device_behind(device_of(s))->tables;
    for (int i = 0; i < KEPT_TABLES; i++)
        assert_int_equal(tables->kept[i].memory->references, 1);
    expect_ok(ndcl_release(&impulse));
}

TEST(a_program_for_one_length_has_a_name_that_a_manifest_takes)
{
    ndcl_manifest *manifest;
    expect_ok(ndcl_create_manifest(&manifest));
    expect_ok(ndcl_add_signature(manifest, "fft.f32.n1000"));
    expect_ok(ndcl_add_signature(manifest, "fft.f32.n2147483647.wide"));
    static const char *const wrong[] = {"fft.f32.n0", "fft.f32.n01", "fft.f32.n",
                                        "fft.f16.n8", "fft.f32.n8x", "fft.f32.n4294967304"};
    for (int i = 0; i < LENGTH_OF(wrong); i++)
        expect_error(ndcl_add_signature(manifest, wrong[i]), NDCL_ERROR_ARGUMENT,
                     "not a signature");
    expect_ok(ndcl_complete_manifest(manifest, variant_device(NATIVE_KERNELS)));
    assert_string_equal(ndcl_signature_at(manifest, 0), "fft.f32.n1000");
    assert_true(ndcl_count_signatures(manifest) > 2);
    ndcl_destroy_manifest(manifest);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_destination_tells_a_real_inverse_its_length),
        cmocka_unit_test(a_transform_that_has_no_meaning_is_refused),
        cmocka_unit_test(empty_sources_are_padded_and_empty_batches_stay_empty),
        cmocka_unit_test(integers_are_transformed_in_the_precision_that_is_asked_for),
        cmocka_unit_test(a_source_that_overlaps_the_destination_is_read_first),
        cmocka_unit_test(frequencies_are_in_numpys_order_and_shifts_sort_them),
        cmocka_unit_test(a_device_keeps_only_the_latest_tables_of_roots),
        cmocka_unit_test(a_program_for_one_length_has_a_name_that_a_manifest_takes),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
