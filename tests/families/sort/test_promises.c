// What docs/sorting.md and sort.h say, beyond the order of random lines.
#include "families/sort/sort.h"
#include "support/arrays/literals.h"
#include "support/devices/opening.h"
#include "support/devices/variants.h"
#include "support/harness.h"

#include <math.h>
#include <ndcl_math.h>
#include <ndcl_sort.h>
#include <stdlib.h>

#define BOTH_SHAPES(variant)                                                                       \
    kernel_variant variant = GPU_KERNELS;                                                          \
    (variant) <= CPU_KERNELS;                                                                      \
    (variant)++

static const ndcl_sort_options descending = {sizeof descending, .descending = 1};

TEST(any_host_array_is_sorted_with_nan_last_and_ties_in_order)
{
    const float x[] = {NAN, 0.0F, 2, -0.0F, -INFINITY, -NAN, 2};
    const ndcl_array host = ndcl_host(x, NDCL_F32, NDCL_SHAPE(7));
    for (BOTH_SHAPES(variant)) {
        ndcl_stream *s = variant_stream(variant);
        ndcl_array order = {0};
        expect_ok(ndcl_argsort(s, ndcl_new(&order), host, 0, NULL));
        assert_int_equal(order.type, NDCL_I64);
        expect_values(s, order, VALUES(4, 1, 3, 2, 6, 0, 5));
        expect_ok(ndcl_argsort(s, order, host, 0, &descending));
        expect_values(s, order, VALUES(2, 6, 1, 3, 4, 0, 5));
        expect_ok(ndcl_release(&order));
    }
}

TEST(outputs_may_overlap_inputs)
{
    for (BOTH_SHAPES(variant)) {
        ndcl_stream *s = variant_stream(variant);
        ndcl_array a = array_of(s, NDCL_I32, NDCL_SHAPE(5), VALUES(30, 10, 40, 20, 0));
        ndcl_array b = array_counting(s, NDCL_I32, NDCL_SHAPE(5), 1);
        expect_ok(ndcl_sort_by_key(s, b, a, a, b, 0, NULL));
        expect_values(s, b, VALUES(0, 10, 20, 30, 40));
        expect_values(s, a, VALUES(5, 2, 4, 1, 3));
        expect_ok(ndcl_argsort(s, a, a, 0, NULL));
        expect_values(s, a, VALUES(3, 1, 4, 2, 0));
        expect_ok(ndcl_sort(s, ndcl_slice(a, 0, 1, 5, 1), ndcl_slice(a, 0, 0, 4, 1), 0, NULL));
        expect_values(s, a, VALUES(3, 1, 2, 3, 4));
        expect_ok(ndcl_release(&a));
        expect_ok(ndcl_release(&b));
    }
}

TEST(a_result_is_converted_to_its_destination)
{
    ndcl_stream *s = variant_stream(CPU_KERNELS);
    ndcl_array a = array_of(s, NDCL_I32, NDCL_SHAPE(3), VALUES(3, -1, 2)), b = {0};
    expect_ok(ndcl_sort(s, ndcl_new_as(&b, NDCL_F32), a, 0, NULL));
    expect_values(s, b, VALUES(-1, 2, 3));
    expect_ok(ndcl_argsort(s, b, a, 0, NULL));
    expect_values(s, b, VALUES(1, 2, 0));
    expect_ok(ndcl_release(&a));
    expect_ok(ndcl_release(&b));
}

TEST(bad_arguments_are_named_and_change_nothing)
{
    ndcl_stream *s = variant_stream(CPU_KERNELS);
    ndcl_array a = array_of(s, NDCL_F32, NDCL_SHAPE(3), VALUES(3, 1, 2)), b = {0};
    const ndcl_array two = ndcl_slice(a, 0, 0, 2, 1), one = ndcl_select(a, 0, 0);
    const ndcl_sort_options later = {sizeof later, .reserved = 1};
    ndcl_generator generator = {0};
    expect_error(ndcl_sort(s, a, a, 1, NULL), NDCL_ERROR_AXIS, "axis");
    expect_error(ndcl_sort(s, one, one, 0, NULL), NDCL_ERROR_AXIS, "axis");
    expect_error(ndcl_sort(s, two, a, 0, NULL), NDCL_ERROR_SHAPE, "destination");
    expect_error(ndcl_sort(s, a, a, 0, &later), NDCL_ERROR_UNSUPPORTED, "options");
    expect_error(ndcl_sort(s, ndcl_new_as(&b, NDCL_I32), a, 0, NULL), NDCL_ERROR_TYPE,
                 "destination");
    expect_error(
        ndcl_argsort(s, ndcl_new_as(&b, NDCL_I8), ndcl_broadcast(one, NDCL_SHAPE(129)), 0, NULL),
        NDCL_ERROR_TYPE, "cannot hold the indices of 129");
    expect_error(ndcl_sort_by_key(s, a, ndcl_new(&b), a, two, 0, NULL), NDCL_ERROR_SHAPE, "values");
    expect_error(ndcl_sort_by_key(s, a, a, a, a, 0, NULL), NDCL_ERROR_ARGUMENT, "overlap");
    expect_error(ndcl_sort_by_key(s, a, b, a, a, 0, NULL), NDCL_ERROR_ARGUMENT, "sorted_values");
    expect_error(ndcl_permutation(s, ndcl_new(&b), -1, &generator), NDCL_ERROR_SHAPE, "count");
    expect_error(ndcl_permutation(s, ndcl_new(&b), 3, NULL), NDCL_ERROR_ARGUMENT, "generator");
    expect_error(ndcl_permutation(s, ndcl_new_as(&b, NDCL_U8), 257, &generator), NDCL_ERROR_TYPE,
                 "cannot hold");
    assert_int_equal(generator.position, 0);
    assert_int_equal(b.kind, NDCL_KIND_UNSET);
    expect_values(s, a, VALUES(3, 1, 2));
    expect_ok(ndcl_release(&a));
}

static ndcl_status sort_in_place(op_call *call, sort_request request, ndcl_array view)
{
    operand keys;
    TRY(take_writable(call, "keys", &view, &keys));
    return sort_operand(call, request, &keys, &keys, NULL);
}

TEST(other_families_may_put_nan_first_or_promise_few_bits)
{
    enum { COUNT = 40000, BITS = 17 };
    need_elements(COUNT);
    int32_t *keys = allocate_items(COUNT, sizeof *keys);
    const ndcl_array host = ndcl_host(keys, NDCL_I32, NDCL_SHAPE(COUNT));
    for (BOTH_SHAPES(variant)) {
        ndcl_stream *s = variant_stream(variant);
        ndcl_array a = array_of(s, NDCL_F32, NDCL_SHAPE(4), VALUES(1, NAN, INFINITY, -2)), b = {0};
        op_call call;
        const sort_request from_nan = {.direction = DESCENDING_FROM_NAN};
        expect_ok(RUN_CALL(&call, s, sort_in_place(&call, from_nan, a)));
        expect_values(s, a, VALUES(NAN, INFINITY, 1, -2));

        for (int i = 0; i < COUNT; i++)
            keys[i] = i * 7 % COUNT * 3;
        expect_ok(ndcl_upload(s, ndcl_new(&b), host));
        expect_ok(RUN_CALL(&call, s, sort_in_place(&call, (sort_request){.bits = BITS}, b)));
        expect_ok(ndcl_download(s, host, b));
        for (int i = 0; i < COUNT; i++)
            assert_int_equal(keys[i], 3 * i);
        expect_ok(ndcl_release(&a));
        expect_ok(ndcl_release(&b));
    }
    free(keys);
}

// A CPU's sample spans the far keys, so the near ones share a bucket, and then a part of it.
TEST(keys_of_very_different_scales_are_sorted)
{
    enum { COUNT = 100003, FAR = 10000 };
    need_elements(COUNT);
    int64_t *keys = allocate_items(COUNT, sizeof *keys),
            *order = allocate_items(COUNT, sizeof *order);
    for (int64_t i = 0; i < COUNT; i++) {
        const int64_t rank = i * 7919 % COUNT, beyond = rank - (COUNT - FAR);
        keys[i] = beyond < 0 ? rank : (INT64_C(1) << (20 + beyond * 40 / FAR)) + rank;
    }
    ndcl_stream *s = variant_stream(CPU_KERNELS);
    ndcl_array found = {0};
    expect_ok(
        ndcl_argsort(s, ndcl_new(&found), ndcl_host(keys, NDCL_I64, NDCL_SHAPE(COUNT)), 0, NULL));
    expect_ok(ndcl_download(s, ndcl_host(order, NDCL_I64, NDCL_SHAPE(COUNT)), found));
    for (int64_t i = 0; i < COUNT; i++)
        assert_int_equal(order[i] * 7919 % COUNT, i);
    expect_ok(ndcl_release(&found));
    free(keys);
    free(order);
}

typedef enum { KEYS, INDICES_ALONE, PAIRS } wanted;

// The most that the call held beside its arrays, on a device that has done nothing else.
static double scratch_per_element(wanted what, ndcl_shape shape, int axis)
{
    ndcl_device *device = open_with((ndcl_open_options){0});
    ndcl_stream *s = ndcl_default_stream(device);
    ndcl_device_info info = {.size = sizeof info};
    expect_ok(ndcl_get_device_info(device, &info));
    const int64_t allowance =
        info.kind == NDCL_DEVICE_CPU ? (int64_t)info.compute_units * (6 << 20) : 0;

    ndcl_array keys = {0}, other = {0}, values = {0};
    expect_ok(ndcl_zeros(s, &keys, NDCL_F32, shape));
    expect_ok(ndcl_allocate(s, &values, NDCL_F32, shape));
    expect_ok(ndcl_allocate(s, &other, what == PAIRS ? NDCL_F32 : NDCL_I64, shape));
    const uint64_t before = memory_of(device).in_use;
    expect_ok(what == KEYS    ? ndcl_sort(s, keys, keys, axis, NULL)
              : what == PAIRS ? ndcl_sort_by_key(s, keys, other, keys, values, axis, NULL)
                              : ndcl_argsort(s, other, keys, axis, NULL));
    const double bytes = (double)(memory_of(device).peak_in_use - before) - (double)allowance;
    expect_ok(ndcl_release(&keys));
    expect_ok(ndcl_release(&other));
    expect_ok(ndcl_release(&values));
    ndcl_close(device);
    return bytes / (double)(shape.length[0] * shape.length[1]);
}

TEST(scratch_memory_is_as_stated)
{
    enum { LONG = 1 << 20, TILE = 1 << 10 };
    need_elements(4L * LONG);
    const struct {
        wanted what;
        ndcl_shape shape;
        int axis, bytes;
    } table[] = {
        {KEYS, NDCL_SHAPE(TILE, 4096), 0, 0},        {KEYS, NDCL_SHAPE(4, LONG), 1, 4},
        {KEYS, NDCL_SHAPE(LONG, 4), 0, 4},           {INDICES_ALONE, NDCL_SHAPE(TILE, 4096), 0, 0},
        {INDICES_ALONE, NDCL_SHAPE(4, LONG), 1, 12}, {INDICES_ALONE, NDCL_SHAPE(LONG, 4), 0, 12},
        {PAIRS, NDCL_SHAPE(TILE, 4096), 0, 4},       {PAIRS, NDCL_SHAPE(4, LONG), 1, 12},
    };
    for (int i = 0; i < LENGTH_OF(table); i++) {
        const double found = scratch_per_element(table[i].what, table[i].shape, table[i].axis);
        if (found > table[i].bytes + (table[i].bytes > 0))
            fail_case("row %d takes %g bytes for each element", i, found);
    }
}

static int64_t *download_indices(ndcl_stream *s, ndcl_array array)
{
    int64_t *indices = allocate_items(array.shape[0], sizeof *indices);
    expect_ok(ndcl_download(s, ndcl_host(indices, NDCL_I64, ndcl_shape_of(array)), array));
    return indices;
}

// ndcl_integers gives the same keys on every device, and its tests show that they are uniform.
TEST(a_permutation_is_the_order_of_random_keys)
{
    static const int64_t counts[] = {0, 1, 2, 7, 5001};
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    ndcl_generator generator = {.seed = 5, .sequence = 2}, twin = generator;
    for (const int64_t *count = counts; count < counts + LENGTH_OF(counts); count++) {
        ndcl_array drawn = {0}, keys = {0};
        expect_ok(ndcl_permutation(s, ndcl_new(&drawn), *count, &generator));
        expect_ok(ndcl_integers(s, ndcl_new_as(&keys, NDCL_U64), NDCL_SHAPE(*count), &twin,
                                ndcl_integer(0), ndcl_real(0x1p64)));
        assert_int_equal(generator.position, twin.position);
        expect_shape(drawn, NDCL_SHAPE(*count));

        int64_t *order = download_indices(s, drawn);
        uint64_t *bits = allocate_items(*count, sizeof *bits);
        expect_ok(ndcl_download(s, ndcl_host(bits, NDCL_U64, NDCL_SHAPE(*count)), keys));
        for (int64_t i = 0; i < *count; i++) {
            assert_in_range(order[i], 0, *count - 1);
            assert_true(i == 0 || bits[order[i - 1]] < bits[order[i]]);
        }
        free(order);
        free(bits);
        expect_ok(ndcl_release(&drawn));
        expect_ok(ndcl_release(&keys));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_host_array_is_sorted_with_nan_last_and_ties_in_order),
        cmocka_unit_test(outputs_may_overlap_inputs),
        cmocka_unit_test(a_result_is_converted_to_its_destination),
        cmocka_unit_test(bad_arguments_are_named_and_change_nothing),
        cmocka_unit_test(other_families_may_put_nan_first_or_promise_few_bits),
        cmocka_unit_test(keys_of_very_different_scales_are_sorted),
        cmocka_unit_test(scratch_memory_is_as_stated),
        cmocka_unit_test(a_permutation_is_the_order_of_random_keys),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
