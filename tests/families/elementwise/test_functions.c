// The values of the elementwise functions, against the host's.
#include "base/os.h"
#include "families/elementwise/maps.h"
#include "families/table.h"
#include "support/devices/variants.h"
#include "support/dice.h"
#include "support/families/functions.h"
#include "support/harness.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool has_own_program(int function, int type)
{
    const function_info *info = describe_function(function);
    return computing_type(function, type) == type && map_of_function(function, type) == function &&
           serving_type(info->shared, type) == type && info->form != FORM_WHERE;
}

// A program for each function would take minutes to compile, so this one holds all their bodies.
static void compose_every_function(ndcl_kernel *kernel, char *text, size_t size, int type)
{
    static const char *const results[] = {[FORM_UNARY] = "T",
                                          [FORM_BINARY] = "T",
                                          [FORM_CLIP] = "T",
                                          [FORM_PART] = "T_real",
                                          [FORM_TEST] = "int"};
    blob written;
    FILE *out = os_open_text(&written);
    fputs("static __attribute__((noinline)) T choose(int function, T x, T y, T low, T high)\n{\n"
          "switch (function) {\n",
          out);
    for (int function = FIRST_FUNCTION; function <= LAST_FUNCTION; function++) {
        const function_info *info = describe_function(function);
        if (!has_own_program(function, type)) continue;
        const bool lacks_part = is_among(type, COMPLEXES) && strcmp(results[info->form], "T") != 0;
        fprintf(out, "case %d: { %s z; %s return (T)(z%s); }\n", function, results[info->form],
                info->body, lacks_part ? ", 0" : "");
    }
    fputs("}\nreturn x;\n}", out);
    assert_true(os_close_text(out, &written) && written.size < size);
    memcpy(text, written.data, written.size + 1);
    free(written.data);

    const kernel_texts texts = {
        &map_family,
        {[PART_DECLARATION] = "every_function(out T z, in T x, in T y, in T w, i32 function)",
         [PART_PREAMBLE] = text,
         [PART_BODY] = "z = choose(function, x, y, y, w);"},
        FUNCTION_FILES};
    expect_ok(compose_kernel(kernel, &texts));
}

TEST(every_body_gives_the_hosts_values)
{
    static const ndcl_type types[] = {NDCL_BOOL, NDCL_I8, NDCL_I64, NDCL_U16, NDCL_F32, NDCL_C64};
    // A device knows its programs by their kernel's address.
    static ndcl_kernel kernels[LENGTH_OF(types)];
    static char texts[LENGTH_OF(types)][8192];
    for (int i = 0; i < LENGTH_OF(types); i++) {
        begin_case(i);
        ndcl_stream *s = variant_stream(NATIVE_KERNELS);
        compose_every_function(&kernels[i], texts[i], sizeof texts[i], (int)types[i]);
        trial inputs = make_trial(s, types[i]);
        const ndcl_array *x = inputs.arrays;
        for (ndcl_function function = NDCL_ADD; ndcl_function_name(function); function++) {
            if (!has_own_program((int)function, (int)types[i])) continue;
            ndcl_array z = {0};
            expect_ok(ndcl_call(s, &kernels[i],
                                NDCL_ARGS(ndcl_new(&z), x[0], x[1], x[2], ndcl_integer(function))));
            expect_function(s, z, function, &inputs, types[i]);
            expect_ok(ndcl_release(&z));
        }
        free_trial(&inputs);
    }
}

static void check_function(kernel_variant variant, ndcl_function function, ndcl_type type)
{
    const ndcl_type computing = (ndcl_type)computing_type((int)function, (int)type);
    if (!computing || !computes_in(variant, type) || !computes_in(variant, computing)) return;
    begin_case((int)function);
    ndcl_stream *s = variant_stream(variant);
    trial inputs = make_trial(s, type);
    ndcl_array z = {0};
    expect_ok(
        ndcl_apply(s, ndcl_new(&z), function, ndcl_function_inputs(function), inputs.arrays, NULL));
    expect_function(s, z, function, &inputs, computing);
    expect_ok(ndcl_release(&z));
    free_trial(&inputs);
}

TEST(functions_without_a_program_of_their_own_give_the_hosts_values)
{
    for (ndcl_function function = NDCL_EQUAL; function <= NDCL_GREATER_EQUAL; function++) {
        check_function(NATIVE_KERNELS, function, NDCL_F32);
        check_function(NATIVE_KERNELS, function, NDCL_I8);
    }
    static const ndcl_function shared[] = {NDCL_ADD,      NDCL_WHERE,    NDCL_FLOOR,
                                           NDCL_IMAG,     NDCL_ISNAN,    NDCL_CONJ,
                                           NDCL_ISFINITE, NDCL_POSITIVE, NDCL_ROUND};
    for (int i = 0; i < LENGTH_OF(shared); i++)
        check_function(NATIVE_KERNELS, shared[i], NDCL_I8);
}

// In full, every function in every type.
TEST(built_in_programs_give_the_hosts_values)
{
    check_function(NATIVE_KERNELS, NDCL_ABSOLUTE, NDCL_C64);
    check_function(GPU_KERNELS, NDCL_HYPOT, NDCL_F16);
    check_function(NATIVE_KERNELS, NDCL_NEXTAFTER, NDCL_F16);
    for (ndcl_function f = NDCL_ADD; testing_in_full() && ndcl_function_name(f); f++) {
        for (ndcl_type type = FIRST_TESTED_TYPE; type <= LAST_TESTED_TYPE; type++)
            check_function(NATIVE_KERNELS, f, type);
    }
}

TEST(a_users_complex_helpers_hold_at_both_ends_of_the_range)
{
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    const ndcl_kernel *kernel;
    expect_ok(ndcl_define_map(&kernel, "ends(out T z, in T x, index i)",
                              "z = i == 0 ? complex_divide(x, complex_conj(x))\n"
                              "  : i == 1 ? complex_sqrt(x) : complex_log(x);",
                              NULL));
    // 4.5 + 6i, times a power of two.
    static const int powers[] = {-124, 0, 125};
    for (int i = 0; i < LENGTH_OF(powers); i++) {
        const float scale = ldexpf(1, powers[i]), x[] = {4.5F * scale, 6 * scale};
        const long double root = sqrtl(1.5L * scale);
        const number right[] = {{-0.28L, 0.96L, false},
                                {2 * root, root, false},
                                {logl(7.5L * scale), atan2l(4, 3), false}};
        ndcl_array z = {0};
        float found[3][2];
        expect_ok(ndcl_allocate(s, &z, NDCL_C64, NDCL_SHAPE(3)));
        expect_ok(ndcl_call(s, kernel, NDCL_ARGS(z, ndcl_scalar(NDCL_C64, x))));
        expect_ok(ndcl_download(s, ndcl_host(found, NDCL_C64, NDCL_SHAPE(3)), z));
        for (int n = 0; n < 3; n++)
            assert_true(close_number(NDCL_C64, load_number(NDCL_C64, found, n), right[n]));
        expect_ok(ndcl_release(&z));
    }
}

// These are our own on a CPU. The inputs are spread over all the bits of a float.
TEST(exp_log_and_erf_are_within_two_units_on_a_cpu)
{
    enum { COUNT = 1 << 18 };
    static const struct {
        ndcl_function function;
        double (*exact)(double);
    } cases[] = {{NDCL_EXP, exp}, {NDCL_LOG, log}, {NDCL_ERF, erf}};
    static float x[COUNT], found[COUNT];
    if (!strstr(variant_info(NATIVE_KERNELS).platform, "Portable")) skip();
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    for (uint32_t i = 0; i < COUNT; i++)
        memcpy(&x[i], &(uint32_t){i << 14 | (i % 2 ? i * 2654435761U >> 18 : 0)}, sizeof *x);
    for (int k = 0; k < LENGTH_OF(cases); k++) {
        ndcl_array y = {0};
        const ndcl_array input = ndcl_host(x, NDCL_F32, NDCL_SHAPE(COUNT));
        expect_ok(ndcl_apply(s, ndcl_new(&y), cases[k].function, NDCL_ARGS(input), NULL));
        expect_ok(ndcl_download(s, ndcl_host(found, NDCL_F32, NDCL_SHAPE(COUNT)), y));
        expect_ok(ndcl_release(&y));
        for (int i = 0; i < COUNT; i++) {
            const double exact = cases[k].exact(x[i]);
            const double unit = fmax(isnormal(exact) ? ldexp(1, ilogb(exact) - 23) : 0, 0x1p-149);
            if (isnan(exact) ? isnan(found[i])
                             : found[i] == (float)exact || fabs(found[i] - exact) <= 2 * unit)
                continue;
            fail_case("%s(%a) is %a, not %a", ndcl_function_name(cases[k].function), x[i], found[i],
                      exact);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_body_gives_the_hosts_values),
        cmocka_unit_test(functions_without_a_program_of_their_own_give_the_hosts_values),
        cmocka_unit_test(exp_log_and_erf_are_within_two_units_on_a_cpu),
        cmocka_unit_test(built_in_programs_give_the_hosts_values),
        cmocka_unit_test(a_users_complex_helpers_hold_at_both_ends_of_the_range),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
