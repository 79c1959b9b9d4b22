// What a map's arguments may be, and what the errors teach.
#include "support/arrays/literals.h"
#include "support/devices/opening.h"
#include "support/devices/variants.h"
#include "support/harness.h"

#include <ndcl_kernel.h>
#include <string.h>

static const ndcl_kernel *map(const char *declaration, const char *body, const char *preamble)
{
    const ndcl_kernel *kernel;
    const ndcl_kernel_options options = {sizeof options, .preamble = preamble};
    expect_ok(ndcl_define_map(&kernel, declaration, body, &options));
    return kernel;
}

static const ndcl_kernel *mix(void)
{
    return map("mix(inout T u, in T a[:], in T x)",
               "for (long i = 0; i < len(a); i++) u += at(a, i) * x;", NULL);
}

static const ndcl_kernel *plus(void)
{
    return map("plus(out T z, in T x, in T y)", "z = x + y;", NULL);
}

static ndcl_stream *native(void)
{
    return variant_stream(NATIVE_KERNELS);
}

static void check_weights(kernel_variant variant)
{
    enum { MANY = 1000 };
    float weights[MANY];
    for (int i = 0; i < MANY; i++)
        weights[i] = (float)i;
    ndcl_stream *s = variant_stream(variant);
    const ndcl_array host = ndcl_host(weights, NDCL_F32, NDCL_SHAPE(MANY));
    ndcl_array device = array_counting(s, NDCL_F32, NDCL_SHAPE(MANY), 0);
    ndcl_array x = array_counting(s, NDCL_F32, NDCL_SHAPE(3), 0);
    const struct {
        int64_t start, stop, step;
        double sum;
    } cases[] = {{1, 5, 1, 10}, {9, 2, -3, 18}, {0, 0, 1, 0}, {0, MANY, 1, 499500}};

    for (int i = 0; i < 2 * LENGTH_OF(cases); i++) {
        ndcl_array u = array_filled(s, NDCL_F32, NDCL_SHAPE(3), 1);
        const ndcl_array a = ndcl_slice(i % 2 ? host : device, 0, cases[i / 2].start,
                                        cases[i / 2].stop, cases[i / 2].step);
        const uint64_t launches = count_launches(variant);
        expect_ok(ndcl_call(s, mix(), NDCL_ARGS(u, a, x)));
        assert_int_equal(count_launches(variant) - launches, 1);
        expect_values(s, u, VALUES(1, 1 + cases[i / 2].sum, 1 + 2 * cases[i / 2].sum));
        expect_ok(ndcl_release(&u));
    }
    expect_ok(ndcl_release(&device));
    expect_ok(ndcl_release(&x));
}

TEST(a_whole_array_may_be_on_the_device_or_the_host_and_costs_no_launch)
{
    check_weights(GPU_KERNELS);
    check_weights(CPU_KERNELS);
}

TEST(shapes_broadcast_and_neither_they_nor_scalars_recompile)
{
    ndcl_stream *s = native();
    ndcl_array column = array_of(s, NDCL_F32, NDCL_SHAPE(2, 1), VALUES(10, 20));
    ndcl_array row = array_counting(s, NDCL_F32, NDCL_SHAPE(3), 1), z;
    const ndcl_array nothing = ndcl_slice(row, 0, 0, 0, 1);
    expect_ok(ndcl_call(s, plus(), NDCL_ARGS(ndcl_new(&z), column, nothing)));
    expect_shape(z, NDCL_SHAPE(2, 0));
    expect_ok(ndcl_release(&z));
    const ndcl_counters before = counters_of(variant_device(NATIVE_KERNELS));

    expect_ok(ndcl_call(s, plus(), NDCL_ARGS(ndcl_new(&z), column, row)));
    expect_values(s, z, VALUES(11, 12, 13, 21, 22, 23));
    expect_ok(ndcl_call(s, plus(), NDCL_ARGS(z, ndcl_real(0.5), row)));
    expect_values(s, z, VALUES(1.5, 2.5, 3.5, 1.5, 2.5, 3.5));
    expect_ok(ndcl_call(s, plus(), NDCL_ARGS(z, ndcl_integer(2), ndcl_real(0.25))));
    expect_values(s, z, VALUES(2.25));

    const ndcl_counters after = counters_of(variant_device(NATIVE_KERNELS));
    assert_int_equal(after.compiled + after.loaded, before.compiled + before.loaded);
    expect_ok(ndcl_release(&z));
    expect_ok(ndcl_release(&row));
    expect_ok(ndcl_release(&column));
}

TEST(inputs_are_read_before_outputs_are_written)
{
    ndcl_stream *s = native();
    ndcl_array x = array_counting(s, NDCL_F32, NDCL_SHAPE(2, 2), 0);
    expect_ok(ndcl_call(s, plus(), NDCL_ARGS(x, x, ndcl_transpose(x))));
    expect_values(s, x, VALUES(0, 3, 3, 6));
    expect_ok(ndcl_call(s, plus(), NDCL_ARGS(x, x, ndcl_select(x, 0, 0))));
    expect_values(s, x, VALUES(0, 6, 3, 9));
    expect_ok(ndcl_call(s, mix(), NDCL_ARGS(x, ndcl_select(x, 0, 0), ndcl_real(1))));
    expect_values(s, x, VALUES(6, 12, 9, 15));

    const uint64_t launches = count_launches(NATIVE_KERNELS);
    expect_ok(ndcl_call(s, plus(), NDCL_ARGS(x, x, x)));
    const ndcl_array left = ndcl_select(x, 1, 0), right = ndcl_select(x, 1, 1);
    expect_ok(ndcl_call(s, plus(), NDCL_ARGS(left, left, right)));
    assert_int_equal(count_launches(NATIVE_KERNELS) - launches, 2);
    expect_values(s, x, VALUES(36, 24, 48, 30));
    expect_ok(ndcl_release(&x));
}

// The names in this preamble and declaration are all ones that the skeleton uses too.
static void check_every_feature(ndcl_stream *s)
{
    const ndcl_kernel *kernel =
        map("out f32 lane, out bool patch, in T pixel[..., :], in T stack[:, ...],\n"
            "in i16 table[:, :], out f16 marks[:], index[0] row, index[-1] job, c64 TARGET",
            "lane = locate(at(pixel, len(pixel) - 1), at(stack, 1)) + at2(table, row, job);\n"
            "at(marks, row * shape(table, 1) + job) = TARGET.y;\n"
            "if (row == 0) return;\n"
            "patch = 256 * job * T_IS_FLOAT;",
            "#define GROUP 100\n"
            "typedef T divisor;\n"
            "divisor locate(T a, T b) { return GROUP * a + b; } \\");
    ndcl_array pixels = array_counting(s, NDCL_F16, NDCL_SHAPE(2, 2, 3), 0);
    ndcl_array stack = array_counting(s, NDCL_F16, NDCL_SHAPE(3, 2), 0);
    ndcl_array marks = array_filled(s, NDCL_F16, NDCL_SHAPE(5), 7), lane, patch;
    const int16_t table[] = {10000, 30000, 20000, -10000};
    expect_ok(ndcl_call(s, kernel,
                        NDCL_ARGS(ndcl_new(&lane), ndcl_new(&patch), pixels, stack,
                                  ndcl_host_column_major(table, NDCL_I16, NDCL_SHAPE(2, 2)), marks,
                                  ndcl_complex(1, 0.5))));
    expect_values(s, lane, VALUES(10202, 20503, 30802, -8897));
    expect_values(s, patch, VALUES(0, 0, 0, 1));
    expect_values(s, marks, VALUES(0.5, 0.5, 0.5, 0.5, 7));
    ndcl_array *const all[] = {&pixels, &stack, &marks, &lane, &patch};
    for (int i = 0; i < LENGTH_OF(all); i++)
        expect_ok(ndcl_release(all[i]));
}

TEST(a_body_has_whole_axes_indices_helpers_and_names_of_its_own)
{
    for (EACH_VARIANT(variant)) {
        if (is_tested(variant, ON_CPU)) check_every_feature(variant_stream(variant));
    }
}

TEST(outputs_may_interleave_but_not_coincide)
{
    ndcl_stream *s = native();
    const ndcl_kernel *exchange = map("inout T a, inout T b", "T c = a; a = b; b = c;", NULL);
    ndcl_array x = array_counting(s, NDCL_F32, NDCL_SHAPE(2, 4), 0);
    expect_ok(
        ndcl_call(s, exchange, NDCL_ARGS(ndcl_slice(x, 1, 0, 2, 1), ndcl_slice(x, 1, 2, 4, 1))));
    expect_values(s, x, VALUES(2, 3, 0, 1, 6, 7, 4, 5));
    expect_error(ndcl_call(s, exchange, NDCL_ARGS(x, x)), NDCL_ERROR_ARGUMENT,
                 "argument 1 (a) and argument 2 (b) are both written, and overlap");
    expect_ok(ndcl_release(&x));
}

TEST(a_wrong_count_kind_type_rank_or_shape_names_the_argument)
{
    ndcl_stream *s = native();
    ndcl_array u = array_counting(s, NDCL_F32, NDCL_SHAPE(2, 3), 0), z = {0};
    ndcl_array bytes = array_counting(s, NDCL_U8, NDCL_SHAPE(3), 0);
    const ndcl_array row = ndcl_select(u, 0, 0), column = ndcl_select(u, 1, 0);
    const ndcl_array doubles = ndcl_host((double[]){1}, NDCL_F64, NDCL_SHAPE(1));

    expect_error(ndcl_call(s, mix(), NDCL_ARGS(u, row)), NDCL_ERROR_ARGUMENT,
                 "mix: argument 3 (x) is missing");
    expect_error(ndcl_call(s, mix(), NDCL_ARGS(u, row, u, u)), NDCL_ERROR_ARGUMENT,
                 "there are 4 arguments, but the last is argument 3 (x)");
    expect_error(ndcl_call(s, mix(), NDCL_ARGS(u, doubles, u)), NDCL_ERROR_TYPE,
                 "mix: argument 2 (a) is f64, but argument 1 (u) made T f32");
    expect_error(ndcl_call(s, mix(), NDCL_ARGS(u, u, u)), NDCL_ERROR_SHAPE,
                 "argument 2 (a) has shape (2, 3), but is declared with 1 axis");
    expect_error(ndcl_call(s, mix(), NDCL_ARGS(u, row, column)), NDCL_ERROR_SHAPE,
                 "argument 3 (x) has shape (2,), and argument 1 (u) has shape (2, 3)");
    expect_error(ndcl_call(s, mix(), NDCL_ARGS(row, row, u)), NDCL_ERROR_SHAPE,
                 "an output cannot be broadcast");
    expect_error(ndcl_call(s, mix(), NDCL_ARGS(doubles, row, u)), NDCL_ERROR_ARGUMENT,
                 "argument 1 (u) is a host array");
    expect_error(ndcl_call(s, mix(), NDCL_ARGS(ndcl_new(&z), row, u)), NDCL_ERROR_ARGUMENT,
                 "argument 1 (u) is");
    expect_error(ndcl_call(s, plus(), NDCL_ARGS(ndcl_new(&z), bytes, ndcl_real(1))),
                 NDCL_ERROR_TYPE, "argument 3 (y) is a real number, but argument 2 (x) made T u8");
    expect_error(ndcl_call(s, plus(), NDCL_ARGS(ndcl_new(&z), bytes, ndcl_integer(256))),
                 NDCL_ERROR_TYPE, "argument 3 (y) is 256, which does not fit u8");

    const ndcl_kernel *loose = map("out U z, in f32 x, index[2] k", "z = k;", NULL);
    expect_error(ndcl_call(s, loose, NDCL_ARGS(ndcl_new(&z), u)), NDCL_ERROR_TYPE,
                 "no argument gives U a type");
    expect_error(ndcl_call(s, loose, NDCL_ARGS(u, bytes)), NDCL_ERROR_TYPE,
                 "argument 2 (x) is u8, but is declared f32");
    expect_error(ndcl_call(s, loose, NDCL_ARGS(u, u)), NDCL_ERROR_AXIS,
                 "index[2] k is out of range");

    assert_int_equal(z.kind, NDCL_KIND_UNSET);
    expect_values(s, u, VALUES(0, 1, 2, 3, 4, 5));
    expect_ok(ndcl_release(&u));
    expect_ok(ndcl_release(&bytes));
}

TEST(a_compile_error_shows_the_users_own_line)
{
    ndcl_stream *s = native();
    ndcl_array u = array_counting(s, NDCL_F32, NDCL_SHAPE(3), 0);
    expect_error(ndcl_call(s, map("inout T u", "u += 1;\nu *= twice;", NULL), NDCL_ARGS(u)),
                 NDCL_ERROR_COMPILE, "body, line 2:\n    u *= twice;\n         ^\n");
    expect_error(
        ndcl_call(s, map("inout T u", "u = f(u);", "\n\nT f(T x) { return y; }"), NDCL_ARGS(u)),
        NDCL_ERROR_COMPILE, "preamble, line 3:\n    T f(T x) { return y; }\n");
    expect_values(s, u, VALUES(0, 1, 2));
    expect_ok(ndcl_release(&u));
}

TEST(outputs_that_share_any_element_are_refused)
{
    ndcl_stream *s = native();
    const ndcl_kernel *exchange = map("inout T a, inout T b", "T c = a; a = b; b = c;", NULL);
    const ndcl_kernel *raw;
    expect_ok(ndcl_define_raw(&raw, "out T a[:], out T b[:]", "", NDCL_SHAPE(1), NULL));
    for (ndcl_type type = NDCL_F16; type <= NDCL_F32; type++) {
        ndcl_array x = array_counting(s, type, NDCL_SHAPE(6), 0);
        const ndcl_array pairs[][2] = {
            {ndcl_slice(x, 0, 0, 5, 1), ndcl_slice(x, 0, 1, 6, 1)},
            {ndcl_slice(x, 0, 0, 6, 2), ndcl_slice(x, 0, 3, 6, 1)},
            {x, ndcl_flip(x, NDCL_AXES(0))},
        };
        for (int i = 0; i < LENGTH_OF(pairs); i++) {
            expect_error(ndcl_call(s, exchange, 2, pairs[i]), NDCL_ERROR_ARGUMENT, "overlap");
            expect_error(ndcl_call_raw(s, raw, 2, pairs[i], NDCL_SHAPE(1)), NDCL_ERROR_ARGUMENT,
                         "overlap");
        }
        expect_values(s, x, VALUES(0, 1, 2, 3, 4, 5));
        expect_ok(ndcl_release(&x));
    }
}

TEST(an_input_that_is_broadcast_may_be_on_the_host)
{
    ndcl_stream *s = native();
    const float values[] = {10, 20, 30};
    const ndcl_array row = ndcl_host(values, NDCL_F32, NDCL_SHAPE(3));
    const ndcl_array column = ndcl_host(values, NDCL_F32, NDCL_SHAPE(2, 1));
    ndcl_array z;
    expect_ok(ndcl_call(s, plus(), NDCL_ARGS(ndcl_new(&z), column, ndcl_flip(row, NDCL_AXES(0)))));
    expect_values(s, z, VALUES(40, 30, 20, 50, 40, 30));
    expect_ok(ndcl_call(s, plus(), NDCL_ARGS(z, z, ndcl_broadcast(row, NDCL_SHAPE(2, 3)))));
    expect_values(s, z, VALUES(50, 50, 50, 60, 60, 60));
    expect_ok(ndcl_release(&z));
    expect_ok(ndcl_call(s, plus(), NDCL_ARGS(ndcl_new(&z), column, ndcl_slice(row, 0, 0, 0, 1))));
    expect_shape(z, NDCL_SHAPE(2, 0));
    expect_ok(ndcl_release(&z));
}

TEST(a_shape_error_shows_what_is_left_without_the_whole_axes)
{
    ndcl_stream *s = native();
    ndcl_array m = array_counting(s, NDCL_F32, NDCL_SHAPE(2, 3), 0);
    expect_error(ndcl_call(s, map("rowmax(out T m, in T p[..., :])", "", NULL), NDCL_ARGS(m, m)),
                 NDCL_ERROR_SHAPE,
                 "argument 2 (p) has shape (2, 3), which is (2,) without its whole axis, and "
                 "argument 1 (m) has shape (2, 3): they do not broadcast");
    expect_error(ndcl_call(s, map("out T m[:, ...], in T p", "", NULL), NDCL_ARGS(m, m)),
                 NDCL_ERROR_SHAPE, "(m) has shape (2, 3), which is (3,) without its whole axis");
    expect_ok(ndcl_release(&m));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_whole_array_may_be_on_the_device_or_the_host_and_costs_no_launch),
        cmocka_unit_test(shapes_broadcast_and_neither_they_nor_scalars_recompile),
        cmocka_unit_test(inputs_are_read_before_outputs_are_written),
        cmocka_unit_test(a_body_has_whole_axes_indices_helpers_and_names_of_its_own),
        cmocka_unit_test(outputs_may_interleave_but_not_coincide),
        cmocka_unit_test(a_wrong_count_kind_type_rank_or_shape_names_the_argument),
        cmocka_unit_test(a_compile_error_shows_the_users_own_line),
        cmocka_unit_test(outputs_that_share_any_element_are_refused),
        cmocka_unit_test(an_input_that_is_broadcast_may_be_on_the_host),
        cmocka_unit_test(a_shape_error_shows_what_is_left_without_the_whole_axes),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
