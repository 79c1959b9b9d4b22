// Indices that are out of range, and calls that are refused.
#include "support/arrays/literals.h"
#include "support/devices/inside.h"
#include "support/devices/variants.h"
#include "support/harness.h"

#include <ndcl_index.h>
#include <ndcl_math.h>

#define I64(...)                                                                                   \
    ndcl_host((int64_t[]){__VA_ARGS__}, NDCL_I64, NDCL_SHAPE(LENGTH_OF(((int64_t[]){__VA_ARGS__}))))

static void expect_report(kernel_variant variant, ndcl_array index, const char *words)
{
    ndcl_stream *s = variant_stream(variant);
    ndcl_array a = array_counting(s, NDCL_F32, NDCL_SHAPE(2, 3), 1), taken = {0};
    expect_ok(ndcl_take(s, ndcl_new(&taken), a, index, -1, NULL));
    expect_error(ndcl_wait(s), NDCL_ERROR_SHAPE, words);
    expect_values(s, taken, VALUES(0, 0));
    expect_ok(ndcl_release(&taken));
    expect_ok(ndcl_release(&a));
}

TEST(any_stray_is_reported_once_with_its_value_and_its_call)
{
    for (kernel_variant variant = GPU_KERNELS; variant <= CPU_KERNELS; variant++) {
        expect_report(variant, ndcl_integer(3),
                      "ndcl_wait: in an earlier ndcl_take, index 3 is out of range for axis 1, "
                      "which has length 3");
        expect_report(variant, ndcl_scalar(NDCL_I8, &(int8_t){-4}), "index -4 is");
        expect_report(variant, ndcl_scalar(NDCL_U8, &(uint8_t){255}), "index 255 is");
        expect_report(variant, ndcl_integer(INT64_C(1) << 32), "index 4294967296 is");
        expect_report(variant, ndcl_integer(INT64_MIN), "index -9223372036854775808 is");
        expect_report(variant, ndcl_scalar(NDCL_U64, &(uint64_t){UINT64_MAX}),
                      "index 18446744073709551615 is");
    }
}

TEST(a_stray_stops_its_own_call_and_no_other)
{
    for (kernel_variant variant = GPU_KERNELS; variant <= CPU_KERNELS; variant++) {
        ndcl_stream *s = variant_stream(variant);
        ndcl_array a = array_counting(s, NDCL_F32, NDCL_SHAPE(4), 1);
        expect_ok(ndcl_put(s, a, I64(0, 7), ndcl_real(9), 0, NULL));
        expect_ok(ndcl_put(s, a, I64(1), ndcl_real(8), 0, NULL));
        expect_ok(ndcl_reduce_at(s, a, NDCL_SUM, NDCL_ARGS(I64(-5, 2)), ndcl_real(1), NDCL_AXES(0),
                                 NULL));
        float found[4];
        expect_error(ndcl_download(s, ndcl_host(found, NDCL_F32, NDCL_SHAPE(4)), a),
                     NDCL_ERROR_SHAPE, "ndcl_download: in an earlier ndcl_put, index 7");
        assert_memory_equal(found, ((float[]){1, 8, 3, 4}), sizeof found);
        expect_ok(ndcl_wait(s));
        expect_ok(ndcl_release(&a));
    }
}

TEST(a_report_belongs_to_one_stream_and_is_read_only_when_it_may_hold_something)
{
    ndcl_stream *s = variant_stream(CPU_KERNELS), *other;
    expect_ok(ndcl_create_stream(device_of(s), &other));
    ndcl_array a = array_counting(s, NDCL_F32, NDCL_SHAPE(4), 1), b = {0};
    const ndcl_index_options wrap = {sizeof wrap, NDCL_INDEX_WRAP, 0};
    expect_ok(ndcl_take(other, ndcl_new(&b), a, I64(9), 0, &wrap));
    assert_false(stream_behind(other)->strays.is_unread);
    assert_null(stream_behind(other)->strays.report.memory);

    expect_ok(ndcl_take(other, b, a, I64(9), 0, NULL));
    expect_ok(ndcl_wait(s));
    expect_error(ndcl_item(other, &(float){0}, NDCL_F32, b, NULL), NDCL_ERROR_SHAPE, "index 9");
    assert_false(stream_behind(other)->strays.is_unread);
    ndcl_destroy_stream(other);
    expect_ok(ndcl_release(&b));
    expect_ok(ndcl_release(&a));
}

TEST(wrong_indices_are_refused_by_name)
{
    ndcl_stream *s = variant_stream(CPU_KERNELS);
    ndcl_array a = array_counting(s, NDCL_F32, NDCL_SHAPE(2, 3), 1), b = {0};
    const ndcl_array out = ndcl_new(&b), i = I64(0, 1), j = I64(0, 1, 2);
    const ndcl_array mask = ndcl_host((bool[]){true, false}, NDCL_BOOL, NDCL_SHAPE(2));
    const ndcl_index_options unknown = {sizeof unknown, 3, 0};
    expect_error(ndcl_take(s, out, a, a, 0, NULL), NDCL_ERROR_TYPE, "indices is f32");
    expect_error(ndcl_take(s, out, a, mask, 0, NULL), NDCL_ERROR_TYPE, "ndcl_take_mask");
    expect_error(ndcl_take(s, out, a, i, 2, NULL), NDCL_ERROR_AXIS, "axis 2");
    expect_error(ndcl_take(s, out, a, i, 0, &unknown), NDCL_ERROR_ARGUMENT, "options.mode 3");
    expect_error(ndcl_take(s, a, a, j, 0, NULL), NDCL_ERROR_SHAPE, "result has shape (3, 3)");
    expect_error(ndcl_take(s, out, ndcl_slice(a, 0, 0, 0, 1), i, 0, NULL), NDCL_ERROR_SHAPE,
                 "every index is out of range for axis 0");
    expect_error(ndcl_take_along_axis(s, out, a, i, 0, NULL), NDCL_ERROR_SHAPE,
                 "indices has shape (2,)");
    expect_error(ndcl_gather(s, out, a, NDCL_ARGS(i, j), NDCL_ALL_AXES, NULL), NDCL_ERROR_SHAPE,
                 "indices[1] has shape (3,)");
    expect_error(ndcl_gather(s, out, a, NDCL_ARGS(i), NDCL_ALL_AXES, NULL), NDCL_ERROR_AXIS,
                 "count is 1, but axes lists 2");
    expect_error(ndcl_gather(s, out, a, NDCL_ARGS(i, i), NDCL_AXES(0, 0), NULL), NDCL_ERROR_AXIS,
                 "axis 0");
    expect_error(ndcl_gather(s, out, a, 0, NULL, NDCL_NO_AXES, NULL), NDCL_ERROR_ARGUMENT,
                 "count is 0");
    expect_error(ndcl_gather(s, out, a, 1, NULL, NDCL_AXES(0), NULL), NDCL_ERROR_ARGUMENT,
                 "indices is null");

    const ndcl_shape deep = NDCL_SHAPE(1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2);
    expect_error(ndcl_take(s, out, a, ndcl_reshape(i, deep), 0, NULL), NDCL_ERROR_SHAPE, "rank 17");
    const int64_t many = INT64_C(1) << 40;
    expect_error(ndcl_scatter(s, a,
                              NDCL_ARGS(ndcl_broadcast(I64(0), NDCL_SHAPE(many, 1)),
                                        ndcl_broadcast(I64(0), NDCL_SHAPE(many))),
                              ndcl_real(0), NDCL_ALL_AXES, NULL),
                 NDCL_ERROR_SHAPE, "ndcl_scatter");
    assert_int_equal(b.kind, NDCL_KIND_UNSET);
    expect_values(s, a, VALUES(1, 2, 3, 4, 5, 6));
    expect_ok(ndcl_release(&a));
}

TEST(wrong_values_and_reductions_are_refused_by_name)
{
    ndcl_stream *s = variant_stream(CPU_KERNELS);
    ndcl_array a = array_counting(s, NDCL_I32, NDCL_SHAPE(3), 1);
    const ndcl_array i = I64(0, 1), half = ndcl_host(&(float){0.5F}, NDCL_F32, NDCL_RANK_0);
    expect_error(ndcl_put(s, a, i, a, 0, NULL), NDCL_ERROR_SHAPE, "values has shape (3,)");
    expect_error(ndcl_put(s, a, i, half, 0, NULL), NDCL_ERROR_TYPE, "values is f32");
    expect_error(ndcl_put(s, a, i, ndcl_real(0.5), 0, NULL), NDCL_ERROR_TYPE, "values");
    expect_error(ndcl_put(s, ndcl_broadcast(a, NDCL_SHAPE(2, 3)), i, a, 0, NULL),
                 NDCL_ERROR_ARGUMENT, "array overlaps itself");
    expect_error(ndcl_reduce_at(s, a, NDCL_MEAN, 1, &i, i, NDCL_AXES(0), NULL), NDCL_ERROR_ARGUMENT,
                 "mean cannot be taken at indices");
    expect_error(ndcl_reduce_at(s, a, (ndcl_reduction)NDCL_ADD, 1, &i, i, NDCL_AXES(0), NULL),
                 NDCL_ERROR_ARGUMENT, "write NDCL_SUM");
    expect_values(s, a, VALUES(1, 2, 3));
    expect_ok(ndcl_release(&a));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_stray_is_reported_once_with_its_value_and_its_call),
        cmocka_unit_test(a_stray_stops_its_own_call_and_no_other),
        cmocka_unit_test(
            a_report_belongs_to_one_stream_and_is_read_only_when_it_may_hold_something),
        cmocka_unit_test(wrong_indices_are_refused_by_name),
        cmocka_unit_test(wrong_values_and_reductions_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
