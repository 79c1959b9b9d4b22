// What ndcl_apply does around a function: types, scalars, destinations, overlap and refusals.
#include "support/arrays/literals.h"
#include "support/devices/inside.h"
#include "support/devices/variants.h"
#include "support/harness.h"

#include <math.h>
#include <ndcl_math.h>

static ndcl_stream *s;

static int open_stream(void **state)
{
    (void)state;
    s = variant_stream(NATIVE_KERNELS);
    return 0;
}

// Closing the device frees these.
static ndcl_array row_of(ndcl_type type, value_list values)
{
    return array_of(s, type, NDCL_SHAPE(values.count), values);
}

static void expect_result(ndcl_function function, int count, const ndcl_array *inputs,
                          ndcl_type type, value_list values)
{
    ndcl_array z = {0};
    tell("\n%s", ndcl_function_name(function));
    expect_ok(ndcl_apply(s, ndcl_new(&z), function, count, inputs, NULL));
    assert_int_equal(z.type, type);
    expect_values(s, z, values);
}

static ndcl_array empty(ndcl_type type)
{
    return ndcl_host(NULL, type, NDCL_SHAPE(0));
}

TEST(result_types_are_numpys)
{
    const ndcl_array whole = ndcl_integer(1), real = ndcl_real(1), pair = ndcl_complex(0, 1);
    const struct {
        ndcl_function function;
        ndcl_type result;
        ndcl_array inputs[3];
    } cases[] = {
        {NDCL_ADD, NDCL_BOOL, {empty(NDCL_BOOL), empty(NDCL_BOOL)}},
        {NDCL_ADD, NDCL_I16, {empty(NDCL_U8), empty(NDCL_I8)}},
        {NDCL_ADD, NDCL_F64, {empty(NDCL_I64), empty(NDCL_U64)}},
        {NDCL_ADD, NDCL_F64, {empty(NDCL_I32), empty(NDCL_F32)}},
        {NDCL_ADD, NDCL_U8, {whole, empty(NDCL_U8)}},
        {NDCL_ADD, NDCL_I64, {empty(NDCL_BOOL), whole}},
        {NDCL_ADD, NDCL_F16, {empty(NDCL_F16), real}},
        {NDCL_ADD, NDCL_F64, {empty(NDCL_I8), real}},
        {NDCL_ADD, NDCL_C64, {empty(NDCL_F32), pair}},
        {NDCL_ADD, NDCL_F64, {empty(NDCL_F32), ndcl_scalar(NDCL_F64, &(double){1})}},
        {NDCL_ADD, NDCL_F64, {whole, real}},
        {NDCL_SUBTRACT, NDCL_NO_TYPE, {empty(NDCL_BOOL), empty(NDCL_BOOL)}},
        {NDCL_DIVIDE, NDCL_F64, {empty(NDCL_I8), empty(NDCL_I8)}},
        {NDCL_POWER, NDCL_I8, {empty(NDCL_BOOL), empty(NDCL_BOOL)}},
        {NDCL_REMAINDER, NDCL_NO_TYPE, {empty(NDCL_C64), whole}},
        {NDCL_BITWISE_OR, NDCL_NO_TYPE, {empty(NDCL_I64), empty(NDCL_U64)}},
        {NDCL_SQRT, NDCL_F16, {empty(NDCL_U8)}},
        {NDCL_SQRT, NDCL_F32, {empty(NDCL_I16)}},
        {NDCL_HYPOT, NDCL_F16, {empty(NDCL_U8), empty(NDCL_I8)}},
        {NDCL_ARCSIN, NDCL_C64, {empty(NDCL_C64)}},
        {NDCL_ERF, NDCL_NO_TYPE, {empty(NDCL_C64)}},
        {NDCL_POSITIVE, NDCL_NO_TYPE, {empty(NDCL_BOOL)}},
        {NDCL_RECIPROCAL, NDCL_I8, {empty(NDCL_BOOL)}},
        {NDCL_ROUND, NDCL_F16, {empty(NDCL_BOOL)}},
        {NDCL_ROUND, NDCL_U16, {empty(NDCL_U16)}},
        {NDCL_NEXTAFTER, NDCL_F32, {empty(NDCL_F32), real}},
        {NDCL_LOGADDEXP, NDCL_F32, {empty(NDCL_I8), empty(NDCL_U16)}},
        {NDCL_FLOOR, NDCL_I32, {empty(NDCL_I32)}},
        {NDCL_ABSOLUTE, NDCL_F32, {empty(NDCL_C64)}},
        {NDCL_LOGICAL_OR, NDCL_BOOL, {empty(NDCL_C64), real}},
        {NDCL_CLIP, NDCL_F16, {empty(NDCL_U8), empty(NDCL_I8), empty(NDCL_F16)}},
        {NDCL_WHERE, NDCL_I8, {empty(NDCL_F64), empty(NDCL_I8), whole}},
    };
    for (int i = 0; i < LENGTH_OF(cases); i++) {
        const ndcl_function function = cases[i].function;
        if (ndcl_function_type(function, ndcl_function_inputs(function), cases[i].inputs) !=
            cases[i].result)
            fail_case("case %d has another type", i);
    }
}

TEST(mixed_inputs_are_converted_and_broadcast)
{
    const ndcl_array column = array_of(s, NDCL_U8, NDCL_SHAPE(2, 1), VALUES(10, 200));
    expect_result(NDCL_ADD, NDCL_ARGS(column, row_of(NDCL_F32, VALUES(0.5, 1, 2))), NDCL_F32,
                  VALUES(10.5, 11, 12, 200.5, 201, 202));
    expect_result(NDCL_ADD, NDCL_ARGS(ndcl_integer(120), column), NDCL_U8, VALUES(130, 64));
    expect_result(NDCL_ADD, NDCL_ARGS(ndcl_scalar(NDCL_F32, &(float){1}), ndcl_real(2)), NDCL_F32,
                  VALUES(3));
    expect_result(NDCL_WHERE, NDCL_ARGS(ndcl_real(NAN), column, ndcl_integer(0)), NDCL_U8,
                  VALUES(10, 200));
    const ndcl_array halves = array_of(s, NDCL_F32, NDCL_SHAPE(2, 1), VALUES(0.5, 1.5));
    const ndcl_array choice = array_of(s, NDCL_BOOL, NDCL_SHAPE(2, 1), VALUES(1, 0));
    expect_result(NDCL_WHERE, NDCL_ARGS(choice, column, halves), NDCL_F32, VALUES(10, 1.5));
}

TEST(the_usual_powers_keep_the_special_values_of_pow)
{
    const ndcl_array x = row_of(NDCL_F32, VALUES(INFINITY, 0, -4, 0.5));
    expect_ok(ndcl_apply(s, x, NDCL_MULTIPLY, NDCL_ARGS(x, ndcl_real(-1)), NULL));
    expect_result(NDCL_POWER, NDCL_ARGS(x, ndcl_real(2)), NDCL_F32, VALUES(INFINITY, 0, 16, 0.25));
    expect_result(NDCL_POWER, NDCL_ARGS(x, ndcl_real(3)), NDCL_F32,
                  VALUES(-INFINITY, 0, 64, -0.125));
    expect_result(NDCL_POWER, NDCL_ARGS(x, ndcl_real(4)), NDCL_F32,
                  VALUES(INFINITY, 0, 256, 0.0625));
    expect_result(NDCL_POWER, NDCL_ARGS(x, ndcl_real(-1)), NDCL_F32,
                  VALUES(0, -INFINITY, 0.25, -2));
    ndcl_array roots = {0};
    expect_ok(ndcl_apply(s, ndcl_new(&roots), NDCL_POWER, NDCL_ARGS(x, ndcl_real(0.5)), NULL));
    expect_result(NDCL_POWER, NDCL_ARGS(roots, ndcl_real(-1)), NDCL_F32,
                  VALUES(0, INFINITY, 0.5, NAN));
}

TEST(a_type_can_be_asked_for_before_or_after_the_function)
{
    const ndcl_array x = row_of(NDCL_U8, VALUES(100, 200));
    const ndcl_apply_options options = {sizeof options, .type = NDCL_F32};
    ndcl_array before = {0}, after = {0};
    expect_ok(ndcl_apply(s, ndcl_new(&before), NDCL_ADD, NDCL_ARGS(x, x), &options));
    expect_ok(ndcl_apply(s, ndcl_new_as(&after, NDCL_F32), NDCL_ADD, NDCL_ARGS(x, x), NULL));
    expect_values(s, before, VALUES(200, 400));
    expect_values(s, after, VALUES(200, 144));
}

TEST(integers_are_compared_by_value)
{
    ndcl_array x = {0}, y = {0};
    const int64_t signs[] = {-1, INT64_MAX, INT64_MAX, INT64_MAX, INT64_MIN};
    const uint64_t sizes[] = {UINT64_MAX, INT64_MAX - 1, INT64_MAX, 1ULL << 63, 1ULL << 63};
    expect_ok(ndcl_upload(s, ndcl_new(&x), ndcl_host(signs, NDCL_I64, NDCL_SHAPE(5))));
    expect_ok(ndcl_upload(s, ndcl_new(&y), ndcl_host(sizes, NDCL_U64, NDCL_SHAPE(5))));
    expect_result(NDCL_EQUAL, NDCL_ARGS(x, y), NDCL_BOOL, VALUES(0, 0, 1, 0, 0));
    expect_result(NDCL_LESS, NDCL_ARGS(x, y), NDCL_BOOL, VALUES(1, 0, 0, 1, 1));
    expect_result(NDCL_LESS_EQUAL, NDCL_ARGS(y, x), NDCL_BOOL, VALUES(0, 1, 1, 0, 0));

    const ndcl_array small = row_of(NDCL_I8, VALUES(-128, 0, 127));
    expect_result(NDCL_LESS, NDCL_ARGS(small, ndcl_integer(128)), NDCL_BOOL, VALUES(1));
    expect_result(NDCL_EQUAL, NDCL_ARGS(small, ndcl_integer(256)), NDCL_BOOL, VALUES(0));
    expect_result(NDCL_GREATER, NDCL_ARGS(ndcl_integer(-129), small), NDCL_BOOL, VALUES(0));
    expect_result(NDCL_GREATER, NDCL_ARGS(ndcl_integer(0), small), NDCL_BOOL, VALUES(1, 0, 0));
}

TEST(a_bound_beyond_the_types_range_clips_nothing)
{
    const ndcl_array x = row_of(NDCL_I8, VALUES(-128, 5, 127));
    expect_result(NDCL_CLIP, NDCL_ARGS(x, ndcl_integer(-999), ndcl_integer(9)), NDCL_I8,
                  VALUES(-128, 5, 9));
    expect_result(NDCL_CLIP, NDCL_ARGS(x, ndcl_integer(0), ndcl_integer(999)), NDCL_I8,
                  VALUES(0, 5, 127));
}

TEST(an_array_plus_its_own_transpose_reads_before_it_writes)
{
    enum { SIDE = 100 };
    const ndcl_type type = variant_info(NATIVE_KERNELS).has_fp64 ? NDCL_F64 : NDCL_F32;
    const ndcl_array x = array_counting(s, type, NDCL_SHAPE(SIDE, SIDE), 0);
    expect_ok(ndcl_apply(s, x, NDCL_ADD, NDCL_ARGS(x, ndcl_transpose(x)), NULL));

    static double right[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int mirrored = SIDE * (i % SIDE) + i / SIDE;
        right[i] = i + mirrored;
    }
    expect_values(s, x, (value_list){LENGTH_OF(right), right});
}

SAMPLE_TEST(elements_meet_by_index_in_any_layouts)
{
    const ndcl_array r = array_counting(s, NDCL_F32, NDCL_SHAPE(6), 0);
    const ndcl_array out = array_filled(s, NDCL_F32, NDCL_SHAPE(6), -1);
    expect_ok(ndcl_apply(s, ndcl_flip(out, NDCL_ALL_AXES), NDCL_MULTIPLY,
                         NDCL_ARGS(ndcl_integer(2), ndcl_flip(r, NDCL_ALL_AXES)), NULL));
    expect_values(s, out, VALUES(0, 2, 4, 6, 8, 10));

    const ndcl_array rows = ndcl_reshape(r, NDCL_SHAPE(2, 3));
    const ndcl_array columns = ndcl_transpose(ndcl_reshape(out, NDCL_SHAPE(3, 2)));
    expect_result(NDCL_ADD, NDCL_ARGS(rows, columns), NDCL_F32, VALUES(0, 5, 10, 5, 10, 15));
}

enum { SHORT = 7, LONGEST_STEP = 3 };

static ndcl_array slice_of(ndcl_array array, int start, int step, int length)
{
    return ndcl_slice(ndcl_slice(array, 0, start, NDCL_OMIT, step), 0, 0, length, 1);
}

static void add_slices(int to, int to_step, int from, int from_step, int length)
{
    double right[SHORT];
    for (int i = 0; i < SHORT; i++)
        right[i] = i + 1;
    for (int i = 0; i < length; i++)
        right[to + i * to_step] += from + i * from_step + 1;

    ndcl_array x = array_counting(s, NDCL_F32, NDCL_SHAPE(SHORT), 1);
    const ndcl_array target = slice_of(x, to, to_step, length);
    expect_ok(ndcl_apply(s, target, NDCL_ADD,
                         NDCL_ARGS(target, slice_of(x, from, from_step, length)), NULL));
    expect_values(s, x, (value_list){SHORT, right});
    expect_ok(ndcl_release(&x));
}

static bool is_slice(int start, int step, int length)
{
    const int last = start + (length - 1) * step;
    return step != 0 && last >= 0 && last < SHORT;
}

static void add_each_slice_to(int to, int to_step, int length)
{
    for (int from = 0; from < SHORT; from++)
        for (int step = -LONGEST_STEP; step <= LONGEST_STEP; step++)
            if (is_slice(from, step, length)) add_slices(to, to_step, from, step, length);
}

TEST(every_slice_is_added_to_every_other_as_if_copied_first)
{
    for (int length = 2; length <= SHORT; length++)
        for (int to = 0; to < SHORT; to++)
            for (int step = -LONGEST_STEP; step <= LONGEST_STEP; step++)
                if (is_slice(to, step, length)) add_each_slice_to(to, step, length);
}

TEST(a_wrong_call_is_named_and_changes_nothing)
{
    const ndcl_array x = row_of(NDCL_I8, VALUES(1, 2, 3)), y = row_of(NDCL_F32, VALUES(1, 2, 3));
    const ndcl_array two = ndcl_slice(x, 0, 0, 2, 1);
    const ndcl_apply_options as_i8 = {sizeof as_i8, .type = NDCL_I8};
    expect_error(ndcl_apply(s, x, (ndcl_function)0, NDCL_ARGS(x), NULL), NDCL_ERROR_ARGUMENT,
                 "not an ndcl_function");
    expect_error(ndcl_apply(s, x, NDCL_ADD, NDCL_ARGS(x), NULL), NDCL_ERROR_ARGUMENT,
                 "add: count is 1, but it takes 2");
    expect_error(ndcl_apply(s, x, NDCL_ADD, 2, NULL, NULL), NDCL_ERROR_ARGUMENT, "inputs is null");
    expect_error(ndcl_apply(s, x, NDCL_ADD, NDCL_ARGS(x, (ndcl_array){0}), NULL),
                 NDCL_ERROR_ARGUMENT, "inputs[1]");
    expect_error(ndcl_apply(s, x, NDCL_ADD, NDCL_ARGS(x, two), NULL), NDCL_ERROR_SHAPE,
                 "inputs[1] has shape (2,), which does not broadcast with (3,)");
    expect_error(ndcl_apply(s, two, NDCL_ADD, NDCL_ARGS(x, x), NULL), NDCL_ERROR_SHAPE,
                 "destination has shape (2,)");
    expect_error(ndcl_apply(s, x, NDCL_ADD, NDCL_ARGS(x, ndcl_integer(300)), NULL), NDCL_ERROR_TYPE,
                 "inputs[1] is 300, which does not fit i8");
    expect_error(ndcl_apply(s, x, NDCL_ADD, NDCL_ARGS(x, y), NULL), NDCL_ERROR_TYPE,
                 "destination is i8, but the result is f32");
    expect_error(ndcl_apply(s, x, NDCL_ADD, NDCL_ARGS(x, y), &as_i8), NDCL_ERROR_TYPE,
                 "inputs[1] is f32, but options.type is i8");
    expect_error(ndcl_apply(s, x, NDCL_SQRT, NDCL_ARGS(x), &as_i8), NDCL_ERROR_TYPE,
                 "does not compute in");
    expect_error(ndcl_apply(s, x, NDCL_INVERT, NDCL_ARGS(y), NULL), NDCL_ERROR_TYPE,
                 "invert: it is not defined for f32");
    expect_values(s, x, VALUES(1, 2, 3));
}

TEST(without_fp64_a_result_in_f64_is_refused_with_advice)
{
    const ndcl_array x = row_of(NDCL_I8, VALUES(1, 2, 3));
    ndcl_array z = {0};
    device_traits *traits = &device_behind(variant_device(NATIVE_KERNELS))->physical.traits;
    const bool has_fp64 = traits->has_fp64;
    traits->has_fp64 = false;
    expect_error(ndcl_apply(s, ndcl_new(&z), NDCL_DIVIDE, NDCL_ARGS(x, x), NULL),
                 NDCL_ERROR_UNSUPPORTED, "map.divide.f64 computes in f64");
    expect_error(ndcl_linspace(s, ndcl_new(&z), 0, 1, 3, NULL), NDCL_ERROR_UNSUPPORTED,
                 "ask for f32");
    traits->has_fp64 = has_fp64;
    assert_int_equal(z.kind, NDCL_KIND_UNSET);
}

TEST(a_host_array_is_an_input_of_its_own_type)
{
    const ndcl_array pixels = array_counting(s, NDCL_F32, NDCL_SHAPE(2, 3), 10);
    const ndcl_array means = ndcl_host((float[]){1, 2, 4}, NDCL_F32, NDCL_SHAPE(3));
    const ndcl_array bytes = ndcl_host((uint8_t[]){1, 200}, NDCL_U8, NDCL_SHAPE(2, 1));
    expect_result(NDCL_ADD, NDCL_ARGS(pixels, means), NDCL_F32, VALUES(11, 13, 16, 14, 16, 19));
    expect_result(NDCL_ADD, NDCL_ARGS(bytes, means), NDCL_F32, VALUES(2, 3, 5, 201, 202, 204));
    expect_result(NDCL_LESS, NDCL_ARGS(ndcl_integer(2), bytes), NDCL_BOOL, VALUES(0, 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(result_types_are_numpys),
        cmocka_unit_test(mixed_inputs_are_converted_and_broadcast),
        cmocka_unit_test(the_usual_powers_keep_the_special_values_of_pow),
        cmocka_unit_test(a_type_can_be_asked_for_before_or_after_the_function),
        cmocka_unit_test(integers_are_compared_by_value),
        cmocka_unit_test(a_bound_beyond_the_types_range_clips_nothing),
        cmocka_unit_test(an_array_plus_its_own_transpose_reads_before_it_writes),
        cmocka_unit_test(elements_meet_by_index_in_any_layouts),
        cmocka_unit_test(every_slice_is_added_to_every_other_as_if_copied_first),
        cmocka_unit_test(a_wrong_call_is_named_and_changes_nothing),
        cmocka_unit_test(without_fp64_a_result_in_f64_is_refused_with_advice),
        cmocka_unit_test(a_host_array_is_an_input_of_its_own_type),
    };
    return cmocka_run_group_tests(tests, open_stream, close_variants);
}
