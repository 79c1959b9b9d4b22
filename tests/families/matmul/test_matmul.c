#include "support/arrays/literals.h"
#include "support/devices/inside.h"
#include "support/devices/opening.h"
#include "support/devices/variants.h"
#include "support/dice.h"
#include "support/families/products.h"

#include <math.h>
#include <ndcl_blas.h>
#include <stdlib.h>

// Each kind of arithmetic, and each width of the sums.
static const struct {
    ndcl_type type;
    int variants;
} everyday[] = {
    {NDCL_F32, ON_CPU | IN_SAMPLE},
    {NDCL_U16, ON_CPU},
    {NDCL_F16, ON_GPU},
    {NDCL_C64, ON_CPU},
    {NDCL_BOOL, ON_CPU},
    {NDCL_I64, ON_WIDE},
};

static int variants_for(ndcl_type type)
{
    for (int i = 0; i < LENGTH_OF(everyday); i++)
        if (everyday[i].type == type) return everyday[i].variants;
    return 0;
}

static const ndcl_matmul_options by_clblast = {sizeof by_clblast, .kernels = NDCL_MATMUL_CLBLAST};

static ndcl_stream *native_stream(void)
{
    return variant_stream(NATIVE_KERNELS);
}

SAMPLE_TEST(our_kernels_multiply_any_views_of_any_type)
{
    enum { CASES = 120 };
    int seed = 0;
    for (ndcl_type type = FIRST_TESTED_TYPE; type <= LAST_TESTED_TYPE; type++) {
        for (EACH_VARIANT(variant)) {
            if (!is_tested(variant, variants_for(type))) continue;
            if (!computes_in(variant, type)) continue;
            for (int i = 0; i < case_count(CASES); i++) {
                begin_case(seed++);
                product_case shapes = roll_product(i % 8 == 0);
                shapes.kernels = NDCL_MATMUL_OWN;
                check_product(variant_stream(variant), type, shapes);
            }
        }
    }
}

// A GPU would give products of this size to the small tiles, unless it had few compute units.
TEST(large_tiles_have_ragged_edges_and_any_number_of_slabs)
{
    static const ndcl_type types[] = {NDCL_F16, NDCL_F32, NDCL_F64, NDCL_C64, NDCL_C128, NDCL_I64};
    need_elements(1 << 18);
    const bool on_gpu = variant_info(GPU_KERNELS).kind == NDCL_DEVICE_GPU;
    const int tested = on_gpu || testing_in_full() ? LENGTH_OF(types) : 1;
    ndcl_device *device = open_with((ndcl_open_options){.kernel_shape = NDCL_KERNELS_GPU});
    device_behind(device)->physical.traits.compute_units = 1;
    for (int i = 0; i < case_count(12 * tested); i++) {
        const ndcl_type type = types[i % tested];
        if (!computes_in(GPU_KERNELS, type)) continue;
        begin_case(i);
        const int64_t terms = tested > 1 && one_in(3) ? roll(500, 600) : roll(1, 33);
        check_product(ndcl_default_stream(device), type,
                      (product_case){NDCL_SHAPE(roll(110, 128), terms),
                                     NDCL_SHAPE(terms, roll(230, 256)),
                                     one_in(2) ? BLAS_VIEWS : ANY_VIEWS, NDCL_MATMUL_OWN});
    }
    ndcl_close(device);
}

// A view of small whole numbers, whose lines are padded with NaN. `values` gets them in its order.
static ndcl_array lined_factor(ndcl_stream *stream, ndcl_array *owner, ndcl_shape shape,
                               bool is_transposed, double *values)
{
    const int64_t count = shape.length[0] * shape.length[1] * shape.length[2];
    for (int64_t i = 0; i < count; i++)
        values[i] = (double)roll(-1, 2);
    const int64_t length = shape.length[2 - is_transposed];
    *owner = array_filled(
        stream, NDCL_F16,
        NDCL_SHAPE(shape.length[0], shape.length[1 + is_transposed] + 1, length / 8 * 8 + 8), NAN);
    ndcl_array view = ndcl_slice(ndcl_slice(*owner, 2, 0, length, 1), 1, 0, -1, 1);
    if (is_transposed) view = ndcl_permute(view, NDCL_AXES(0, 2, 1));
    ndcl_array dense = array_of(stream, NDCL_F16, shape, (value_list){count, values});
    expect_ok(ndcl_copy(stream, view, dense) || ndcl_release(&dense));
    return view;
}

// `lengths` are of the batch, the rows, the terms and the columns.
static void check_lined_product(ndcl_stream *stream, bool transposes_a, bool transposes_b,
                                ndcl_shape lengths)
{
    const int64_t batch = lengths.length[0], m = lengths.length[1], k = lengths.length[2],
                  n = lengths.length[3];
    double *x = allocate_items(batch * (m * k + k * n + m * n), sizeof *x);
    double *y = x + batch * m * k, *z = y + batch * k * n;
    ndcl_array owners[3] = {0};
    const ndcl_array a = lined_factor(stream, &owners[0], NDCL_SHAPE(batch, m, k), transposes_a, x);
    const ndcl_array b = lined_factor(stream, &owners[1], NDCL_SHAPE(batch, k, n), transposes_b, y);
    for (int64_t i = 0; i < batch * m * n; i++) {
        for (int64_t term = 0; term < k; term++)
            z[i] += x[i / n * k + term] * y[(i / n / m * k + term) * n + i % n];
    }
    expect_ok(ndcl_matmul(stream, ndcl_new(&owners[2]), a, b, NULL));
    expect_values(stream, owners[2], (value_list){batch * m * n, z});
    for (int i = 0; i < LENGTH_OF(owners); i++)
        expect_ok(ndcl_release(&owners[i]));
    free(x);
}

// Where there are tensor cores, these reach them in each layout, and the last ones through copies.
TEST(f16_in_aligned_lines_has_ragged_edges_too)
{
    need_elements(1 << 18);
    ndcl_stream *stream = variant_stream(GPU_KERNELS);
    const bool on_gpu = variant_info(GPU_KERNELS).kind == NDCL_DEVICE_GPU;
    for (int seed = 0; seed < 16; seed++) {
        begin_case(seed);
        check_lined_product(
            stream, seed & 1, seed & 2,
            NDCL_SHAPE(roll(1, 2), roll(70, 150), roll(32, seed < 12 ? 100 : 600), roll(70, 150)));
    }
    for (int seed = 0; seed < (on_gpu ? 3 : 0); seed++) {
        begin_case(seed);
        check_product(stream, NDCL_F16,
                      (product_case){NDCL_SHAPE(1201, 199), NDCL_SHAPE(199, 1203),
                                     (view_family)seed, NDCL_MATMUL_OWN});
    }
}

static void expect_product(ndcl_array a, ndcl_array b, ndcl_type type, ndcl_shape shape,
                           value_list values)
{
    ndcl_array result = {0};
    expect_ok(ndcl_matmul(native_stream(), ndcl_new(&result), a, b, NULL));
    assert_int_equal(result.type, type);
    expect_shape(result, shape);
    expect_values(native_stream(), result, values);
    expect_ok(ndcl_release(&result));
}

// Closing the device frees these.
static ndcl_array counting(ndcl_type type, ndcl_shape shape)
{
    return array_counting(native_stream(), type, shape, 0);
}

static ndcl_array filled(ndcl_shape shape, double value)
{
    return array_filled(native_stream(), NDCL_F32, shape, value);
}

TEST(a_vector_is_a_row_on_the_left_and_a_column_on_the_right)
{
    const ndcl_array matrix = counting(NDCL_F32, NDCL_SHAPE(2, 3));
    const ndcl_array two = counting(NDCL_F32, NDCL_SHAPE(2));
    const ndcl_array three = counting(NDCL_F32, NDCL_SHAPE(3));
    expect_product(matrix, three, NDCL_F32, NDCL_SHAPE(2), VALUES(5, 14));
    expect_product(two, matrix, NDCL_F32, NDCL_SHAPE(3), VALUES(3, 4, 5));
    expect_product(three, three, NDCL_F32, NDCL_RANK_0, VALUES(5));
    expect_product(two, counting(NDCL_F32, NDCL_SHAPE(2, 2, 2)), NDCL_F32, NDCL_SHAPE(2, 2),
                   VALUES(2, 3, 6, 7));
}

TEST(u16_arrays_give_the_integer_product_which_wraps)
{
    const ndcl_array a =
        array_of(native_stream(), NDCL_U16, NDCL_SHAPE(2, 2), VALUES(1, 2, 3, 300));
    expect_product(a, a, NDCL_U16, NDCL_SHAPE(2, 2), VALUES(7, 602, 903, 90006 - 65536));
}

TEST(mixed_types_are_promoted)
{
    const ndcl_array row = ndcl_broadcast(counting(NDCL_U8, NDCL_SHAPE(3)), NDCL_SHAPE(2, 3));
    expect_product(row, filled(NDCL_SHAPE(3, 1), 0.5), NDCL_F32, NDCL_SHAPE(2, 1), VALUES(1.5));
}

TEST(f16_is_summed_as_f32)
{
    ndcl_stream *stream = variant_stream(GPU_KERNELS);
    const ndcl_array ones = array_filled(stream, NDCL_F16, NDCL_SHAPE(16, 3000), 1);
    const ndcl_array result = array_filled(stream, NDCL_F16, NDCL_SHAPE(16, 16), 0);
    expect_ok(ndcl_matmul(stream, result, ones, ndcl_transpose(ones), NULL));
    expect_values(stream, result, VALUES(3000));
}

TEST(a_sum_of_no_terms_is_zero_whatever_alpha_is)
{
    const ndcl_array a = filled(NDCL_SHAPE(40, 0), 0), c = filled(NDCL_SHAPE(40, 40), 3);
    expect_product(a, ndcl_transpose(a), NDCL_F32, NDCL_SHAPE(40, 40), VALUES(0));
    expect_ok(ndcl_gemm(native_stream(), c, ndcl_real(INFINITY), a, ndcl_transpose(a),
                        ndcl_integer(2), NULL));
    expect_values(native_stream(), c, VALUES(6));
}

TEST(a_matrix_may_be_squared_in_place)
{
    const ndcl_array a = filled(NDCL_SHAPE(999, 999), 1);
    expect_ok(ndcl_matmul(native_stream(), a, a, a, NULL));
    expect_values(native_stream(), a, VALUES(999));

    const ndcl_array b = counting(NDCL_F32, NDCL_SHAPE(2, 2));
    expect_ok(
        ndcl_gemm(native_stream(), ndcl_transpose(b), ndcl_real(1), b, b, ndcl_real(10), NULL));
    expect_values(native_stream(), b, VALUES(2, 16, 23, 41));
}

TEST(a_zero_alpha_reads_no_factor)
{
    const ndcl_array a = filled(NDCL_SHAPE(40, 40), NAN), c = filled(NDCL_SHAPE(40, 40), 3);
    expect_ok(ndcl_gemm(native_stream(), c, ndcl_real(0), a, a, ndcl_real(0.5), NULL));
    expect_values(native_stream(), c, VALUES(1.5));
}

TEST(many_tiny_matrices_take_one_launch)
{
    const ndcl_array a = filled(NDCL_SHAPE(70000, 1, 3, 3), 1), b = filled(NDCL_SHAPE(2, 3, 3), 2);
    const ndcl_array c = filled(NDCL_SHAPE(70000, 2, 3, 3), 0);
    const uint64_t before = count_launches(NATIVE_KERNELS);
    expect_ok(ndcl_matmul(native_stream(), c, a, b, NULL));
    assert_int_equal(count_launches(NATIVE_KERNELS), before + 1);
    expect_values(native_stream(), c, VALUES(6));
}

// Needs 8 GiB, of which it touches little.
TEST(operands_past_32_bit_offsets_are_multiplied)
{
    const int64_t far = INT64_C(1) << 31, count = far + 40 * INT64_C(40);
    if (variant_info(NATIVE_KERNELS).max_allocation < (uint64_t)count * sizeof(float)) skip();
    ndcl_array large = {0};
    expect_ok(ndcl_allocate(native_stream(), &large, NDCL_F32, NDCL_SHAPE(count)));
    const ndcl_array end = ndcl_reshape(ndcl_slice(large, 0, far, count, 1), NDCL_SHAPE(40, 40));
    const ndcl_array twos = filled(NDCL_SHAPE(40, 40), 2);
    expect_ok(ndcl_matmul(native_stream(), end, twos, twos, &by_clblast));
    expect_product(end, twos, NDCL_F32, NDCL_SHAPE(40, 40), VALUES(160 * 80));

    ndcl_array spread = end;
    spread.offset = 0;
    spread.strides[0] = far / 39;
    expect_ok(ndcl_matmul(native_stream(), spread, twos, twos, &by_clblast));
    expect_product(spread, twos, NDCL_F32, NDCL_SHAPE(40, 40), VALUES(160 * 80));
    expect_ok(ndcl_release(&large));
}

TEST(wrong_operands_are_named)
{
    ndcl_stream *s = native_stream();
    const ndcl_array a = filled(NDCL_SHAPE(2, 2, 3), 1), b = filled(NDCL_SHAPE(3, 3, 2), 1);
    const ndcl_array vector = filled(NDCL_SHAPE(3), 1), c = filled(NDCL_SHAPE(2, 2), 7);
    const ndcl_array shorts = counting(NDCL_U16, NDCL_SHAPE(2, 2)), one = ndcl_integer(1);
    ndcl_array result = {0};
    const ndcl_array fresh = ndcl_new(&result);
    expect_error(ndcl_matmul(s, fresh, a, a, NULL), NDCL_ERROR_SHAPE,
                 "ndcl_matmul: a has shape (2, 2, 3) and b has shape (2, 2, 3): rows of 3 elements "
                 "do not match columns of 2");
    expect_error(ndcl_matmul(s, fresh, a, b, NULL), NDCL_ERROR_SHAPE, "do not broadcast");
    expect_error(ndcl_matmul(s, fresh, a, ndcl_select(vector, 0, 0), NULL), NDCL_ERROR_SHAPE,
                 "b has shape ()");
    expect_error(ndcl_matmul(s, fresh, one, a, NULL), NDCL_ERROR_ARGUMENT, "a is a scalar");
    expect_error(ndcl_matmul(s, vector, c, c, NULL), NDCL_ERROR_SHAPE,
                 "destination has shape (3,)");
    expect_error(ndcl_dot(s, fresh, a, vector, NULL), NDCL_ERROR_SHAPE,
                 "ndcl_dot: a has shape (2, 2, 3), but must be a vector");
    expect_error(ndcl_gemv(s, c, one, c, c, one, NULL), NDCL_ERROR_SHAPE, "b has shape (2, 2)");
    expect_error(ndcl_gemm(s, c, c, c, c, one, NULL), NDCL_ERROR_ARGUMENT,
                 "alpha is a device array, but must be a scalar");
    expect_error(ndcl_gemm(s, fresh, one, c, c, one, NULL), NDCL_ERROR_ARGUMENT,
                 "beta must be zero");
    expect_error(ndcl_gemm(s, c, ndcl_complex(0, 1), c, c, one, NULL), NDCL_ERROR_TYPE,
                 "c is f32, but the result is c64");
    expect_error(ndcl_gemm(s, shorts, one, shorts, shorts, ndcl_integer(-1), NULL), NDCL_ERROR_TYPE,
                 "beta is -1, which does not fit u16");
    const ndcl_matmul_options unknown = {sizeof unknown, .kernels = 3};
    expect_error(ndcl_matmul(s, fresh, c, c, &unknown), NDCL_ERROR_ARGUMENT, "kernels is 3");
    assert_int_equal(result.kind, NDCL_KIND_UNSET);
    expect_values(s, c, VALUES(7));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(our_kernels_multiply_any_views_of_any_type),
        cmocka_unit_test(large_tiles_have_ragged_edges_and_any_number_of_slabs),
        cmocka_unit_test(f16_in_aligned_lines_has_ragged_edges_too),
        cmocka_unit_test(a_vector_is_a_row_on_the_left_and_a_column_on_the_right),
        cmocka_unit_test(u16_arrays_give_the_integer_product_which_wraps),
        cmocka_unit_test(mixed_types_are_promoted),
        cmocka_unit_test(f16_is_summed_as_f32),
        cmocka_unit_test(a_sum_of_no_terms_is_zero_whatever_alpha_is),
        cmocka_unit_test(a_matrix_may_be_squared_in_place),
        cmocka_unit_test(a_zero_alpha_reads_no_factor),
        cmocka_unit_test(many_tiny_matrices_take_one_launch),
        cmocka_unit_test(wrong_operands_are_named),
    };
    const struct CMUnitTest slow[] = {
        cmocka_unit_test(operands_past_32_bit_offsets_are_multiplied),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, close_variants);
    return failures + (testing_in_full() ? cmocka_run_group_tests(slow, NULL, close_variants) : 0);
}
