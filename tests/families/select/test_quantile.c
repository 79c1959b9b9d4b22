#include "support/arrays/grouping.h"
#include "support/arrays/literals.h"
#include "support/devices/variants.h"
#include "support/dice.h"
#include "support/families/ranks.h"
#include "support/harness.h"

#include <math.h>
#include <ndcl_math.h>
#include <ndcl_sort.h>
#include <stdlib.h>
#include <string.h>

enum { MEDIAN = -1, MOST_QUANTILES = 15 };

static int variants_for(ndcl_type type)
{
    if (type == NDCL_F32) return ON_BOTH | IN_SAMPLE;
    return type == NDCL_I32 || type == NDCL_F16 || type == NDCL_C64 ? ON_CPU : 0;
}

typedef struct {
    int method;
    bool skips_nan;
    ndcl_type source, result;
    bool q_is_array, q_is_f32;
    int count;
    double q[MOST_QUANTILES];
} question;

static double rounded(ndcl_type type, double value)
{
    long double element[1];
    store_number(type, element, 0, (number){.real = value});
    return (double)load_number(type, element, 0).real;
}

// In the precision of the type's parts, or for f16, of f32.
static double mean_of(ndcl_type type, long double a, long double b)
{
    const double sum = (double)a + (double)b;
    return uses_doubles(type) ? sum / 2 : (float)sum / 2;
}

static number interpolate(const question *asked, long double a, long double b, double weight)
{
    const ndcl_type type = asked->result;
    const double gap = holds_integers(asked->source)
                           ? (double)(b - a)
                           : rounded(asked->source, (double)b - (double)a);
    if (weight < 0.5)
        return (number){.real = (double)a + rounded(type, gap * rounded(type, weight))};
    return (number){.real = (double)b - rounded(type, gap * rounded(type, 1 - weight))};
}

static number model_quantile(const question *asked, const number *sorted, int64_t size, double q)
{
    int64_t n = size;
    while (n > 0 && has_nan(sorted[n - 1]))
        n--;
    if (size == 0) return (number){NAN, NAN, false};
    if (n == 0 || (n < size && !asked->skips_nan)) return sorted[size - 1];

    if (asked->method == MEDIAN) {
        const number a = sorted[(n - 1) / 2], b = sorted[n / 2];
        if (n % 2) return a;
        return (number){mean_of(asked->result, a.real, b.real),
                        mean_of(asked->result, a.imaginary, b.imaginary), false};
    }
    const double place = asked->q_is_f32 ? (float)((double)(n - 1) * q) : (double)(n - 1) * q;
    const int64_t below = (int64_t)place;
    if (asked->method == NDCL_QUANTILE_LOWER) return sorted[below];
    if (asked->method == NDCL_QUANTILE_HIGHER) return sorted[(int64_t)ceil(place)];
    if (asked->method == NDCL_QUANTILE_NEAREST) return sorted[(int64_t)rint(place)];
    double weight = place - (double)below;
    if (asked->method == NDCL_QUANTILE_MIDPOINT && weight > 0) weight = 0.5;
    return interpolate(asked, sorted[below].real, sorted[below + (below < n - 1)].real, weight);
}

static int compare(const void *a, const void *b)
{
    return compare_numbers(*(const number *)a, *(const number *)b);
}

static void model_quantiles(const question *asked, const specimen *to, const specimen *from,
                            const grouping *groups)
{
    number *elements = gather_groups(&from->memory, &from->view, groups);
    const int64_t lines = shape_count(groups->result);
    for (int64_t line = 0; line < lines; line++) {
        number *own = elements + line * groups->size;
        qsort(own, (size_t)groups->size, sizeof *own, compare);
        for (int which = 0; which < asked->count; which++)
            store_number(asked->result, to->memory.expected, to->view.place[which * lines + line],
                         model_quantile(asked, own, groups->size, asked->q[which]));
    }
    free(elements);
}

static bool picks_an_element(int method)
{
    return method == NDCL_QUANTILE_LOWER || method == NDCL_QUANTILE_HIGHER ||
           method == NDCL_QUANTILE_NEAREST;
}

static ndcl_type result_of(const question *asked)
{
    if (picks_an_element(asked->method)) return asked->source;
    if (!asked->q_is_array) return holds_integers(asked->source) ? NDCL_F64 : asked->source;
    const bool fits_f32 = asked->source == NDCL_F32 || ndcl_type_size(asked->source) <= 2;
    return asked->q_is_f32 && fits_f32 ? NDCL_F32 : NDCL_F64;
}

// An array of q needs the sort's programs, which would double the cost of a quick run.
static question roll_question(ndcl_type type, const grouping *groups)
{
    question asked = {MEDIAN, one_in(2), type, .count = 1};
    if (kind_letter(type) != 'c' && groups->size > 0 && !one_in(3)) {
        asked.method = one_in(2) ? NDCL_QUANTILE_LINEAR : (int)roll(0, NDCL_QUANTILE_NEAREST);
        asked.q_is_array = one_in(3) && groups->result.rank < NDCL_MAX_RANK && !quick_test();
        asked.q_is_f32 = asked.q_is_array && one_in(2);
        if (asked.q_is_array) asked.count = (int)(one_in(3) ? roll(4, MOST_QUANTILES) : roll(0, 3));
    }
    for (int which = 0; which < asked.count; which++) {
        const double q = one_in(2) ? (double)roll(0, 20) / 20 : (double)roll_bits() * 0x1p-64;
        asked.q[which] = one_in(20) ? ldexp(q, -(int)roll(0, 100)) : q;
        if (asked.q_is_f32) asked.q[which] = (float)asked.q[which];
    }
    asked.result = result_of(&asked);
    tell(" method %d, %d of q from %a%s", asked.method, asked.count, asked.q[0],
         asked.skips_nan ? ", skipping NaN" : "");
    return asked;
}

static ndcl_status ask(ndcl_stream *stream, question *asked, ndcl_array to, ndcl_array from,
                       const grouping *groups)
{
    ndcl_quantile_options options = {sizeof options, groups->keeps_axes,
                                     .skip_nan = asked->skips_nan};
    if (asked->method == MEDIAN) return ndcl_median(stream, to, from, groups->axes, &options);

    float narrow[MOST_QUANTILES];
    for (int which = 0; which < asked->count; which++)
        narrow[which] = (float)asked->q[which];
    ndcl_array q = ndcl_real(asked->q[0]);
    if (asked->q_is_array) q = ndcl_host(asked->q, NDCL_F64, NDCL_SHAPE(asked->count));
    if (asked->q_is_f32) q = ndcl_host(narrow, NDCL_F32, NDCL_SHAPE(asked->count));
    options.method = asked->method;
    return ndcl_quantile(stream, to, from, q, groups->axes, &options);
}

static void check_quantiles(kernel_variant variant, ndcl_type type)
{
    ndcl_stream *stream = variant_stream(variant);
    specimen from = roll_ranked(stream, type, roll_ranked_shape());
    const grouping groups = roll_grouping(from.view.shape);
    question asked = roll_question(type, &groups);

    ndcl_shape shape = groups.result;
    if (asked.q_is_array) {
        memmove(shape.length + 1, shape.length, (size_t)shape.rank++ * sizeof *shape.length);
        shape.length[0] = asked.count;
    }
    specimen to = any_specimen(stream, asked.result, shape, WRITABLE);
    const ndcl_status status = ask(stream, &asked, to.view.array, from.view.array, &groups);
    if (!picks_an_element(asked.method) && !computes_in(variant, asked.result)) {
        assert_int_equal(status, NDCL_ERROR_UNSUPPORTED);
    } else {
        expect_ok(status);
        model_quantiles(&asked, &to, &from, &groups);
    }
    expect_contents(&to.memory, SAME_VALUES);
    expect_contents(&from.memory, SAME_BITS);
    free_specimen(&to);
    free_specimen(&from);
}

SAMPLE_TEST(any_view_gives_numpys_quantiles_over_any_axes)
{
    enum { CASES = 100 };
    int seed = 0;
    for (ndcl_type type = FIRST_TESTED_TYPE; type <= LAST_TESTED_TYPE; type++) {
        for (EACH_VARIANT(variant), seed += CASES) {
            if (!is_tested(variant, variants_for(type))) continue;
            for (int i = 0; i < case_count(CASES); i++) {
                begin_case(seed + i);
                check_quantiles(variant, type);
            }
        }
    }
}

TEST(a_whole_q_picks_an_element_of_the_sources_type)
{
    ndcl_stream *stream = variant_stream(CPU_KERNELS);
    ndcl_array a = array_of(stream, NDCL_I32, NDCL_SHAPE(3), VALUES(5, -7, 2)), result = {0};
    expect_ok(ndcl_quantile(stream, ndcl_new(&result), a, ndcl_integer(1), NDCL_ALL_AXES, NULL));
    assert_int_equal(result.type, NDCL_I32);
    expect_values(stream, result, VALUES(5));
    expect_ok(ndcl_release(&result));
    expect_ok(ndcl_release(&a));
}

static bool has_sign(ndcl_stream *stream, ndcl_array *result)
{
    float value = 0;
    expect_ok(ndcl_download(stream, ndcl_host(&value, NDCL_F32, NDCL_RANK_0), *result));
    expect_ok(ndcl_release(result));
    return signbit(value);
}

TEST(a_negative_zero_keeps_its_sign_where_numpys_does)
{
    ndcl_stream *s = variant_stream(CPU_KERNELS);
    float zeros[] = {-0.0F, -0.0F, -0.0F};
    ndcl_array a = {0}, result = {0};
    expect_ok(ndcl_upload(s, ndcl_new(&a), ndcl_host(zeros, NDCL_F32, NDCL_SHAPE(3))));
    const ndcl_array made = ndcl_new(&result);
    const ndcl_quantile_options lower = {sizeof lower, .method = NDCL_QUANTILE_LOWER};
    expect_ok(ndcl_quantile(s, made, a, ndcl_real(0.5), NDCL_ALL_AXES, &lower));
    assert_true(has_sign(s, &result));
    expect_ok(ndcl_quantile(s, made, a, ndcl_real(0.3), NDCL_ALL_AXES, NULL));
    assert_true(has_sign(s, &result));
    expect_ok(ndcl_median(s, made, a, NDCL_ALL_AXES, NULL));
    // Mesa's compiler drops an addition of zero.
    const bool is_negative = has_sign(s, &result);
    if (strcmp(variant_info(CPU_KERNELS).platform, "rusticl") != 0) assert_false(is_negative);
    expect_ok(ndcl_release(&a));
}

// More than 2^32 elements fall in one bin.
TEST(a_line_may_be_longer_than_2_to_the_32)
{
    const int64_t length = (INT64_C(1) << 32) + 1001;
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    if (!testing_in_full() || variant_info(NATIVE_KERNELS).max_allocation < (uint64_t)length)
        skip();
    ndcl_array a = array_filled(s, NDCL_U8, NDCL_SHAPE(length), 7), result = {0};
    expect_ok(ndcl_fill(s, ndcl_slice(a, 0, -2, NDCL_OMIT, 1), ndcl_integer(9)));
    const ndcl_quantile_options lower = {sizeof lower, .method = NDCL_QUANTILE_LOWER};
    const ndcl_array q = ndcl_host((double[]){0.5, 1}, NDCL_F64, NDCL_SHAPE(2));
    expect_ok(ndcl_quantile(s, ndcl_new(&result), a, q, NDCL_ALL_AXES, &lower));
    expect_values(s, result, VALUES(7, 9));
    expect_ok(ndcl_release(&result));
    expect_ok(ndcl_top_k(s, (ndcl_array){0}, ndcl_new(&result), a, 3, 0, NULL));
    expect_values(s, result, VALUES((double)length - 2, (double)length - 1, 0));
    expect_ok(ndcl_release(&result));
    expect_ok(ndcl_release(&a));
}

TEST(the_result_may_overwrite_the_source)
{
    ndcl_stream *stream = variant_stream(CPU_KERNELS);
    ndcl_array a = array_counting(stream, NDCL_F32, NDCL_SHAPE(40, 40), 0);
    expect_ok(ndcl_median(stream, ndcl_select(a, 0, -1), a, NDCL_AXES(1), NULL));
    expect_values(stream, ndcl_slice(ndcl_select(a, 0, -1), 0, 0, 40, 39), VALUES(19.5, 1579.5));
    expect_ok(ndcl_release(&a));
}

static ndcl_status quantile_of(ndcl_stream *stream, ndcl_array *result, ndcl_array a, ndcl_array q)
{
    return ndcl_quantile(stream, ndcl_new(result), a, q, NDCL_ALL_AXES, NULL);
}

TEST(a_wrong_q_is_refused)
{
    ndcl_stream *s = variant_stream(CPU_KERNELS);
    ndcl_array a = array_filled(s, NDCL_F32, NDCL_SHAPE(2), 1), result = {0};
    double pair[] = {0.5, NAN};
    expect_error(quantile_of(s, &result, a, ndcl_real(50)), NDCL_ERROR_ARGUMENT,
                 "q is 50, but must be from 0 to 1");
    expect_error(quantile_of(s, &result, a, ndcl_host(pair, NDCL_F64, NDCL_SHAPE(2))),
                 NDCL_ERROR_ARGUMENT, "q[1] is nan");
    expect_error(quantile_of(s, &result, a, ndcl_host(pair, NDCL_F64, NDCL_SHAPE(1, 1))),
                 NDCL_ERROR_SHAPE, "q has shape (1, 1)");
    expect_error(quantile_of(s, &result, a, ndcl_complex(0, 0)), NDCL_ERROR_TYPE, "q is c128");
    expect_error(quantile_of(s, &result, a, a), NDCL_ERROR_ARGUMENT, "q is on the device");
    assert_int_equal(result.kind, NDCL_KIND_UNSET);
    expect_ok(ndcl_release(&a));
}

TEST(a_wrong_method_or_source_is_refused)
{
    ndcl_stream *s = variant_stream(CPU_KERNELS);
    ndcl_array a = array_filled(s, NDCL_F32, NDCL_SHAPE(2), 1), result = {0};
    ndcl_array complex = array_filled(s, NDCL_C64, NDCL_SHAPE(2), 1);
    const ndcl_array half = ndcl_real(0.5), made = ndcl_new(&result);
    const ndcl_quantile_options unknown = {sizeof unknown, .method = 5};
    const ndcl_quantile_options lower = {sizeof lower, .method = NDCL_QUANTILE_LOWER};
    expect_error(ndcl_quantile(s, made, a, half, NDCL_ALL_AXES, &unknown), NDCL_ERROR_ARGUMENT,
                 "options.method is 5");
    expect_error(ndcl_median(s, made, a, NDCL_ALL_AXES, &lower), NDCL_ERROR_ARGUMENT,
                 "a median has none");
    expect_error(quantile_of(s, &result, complex, half), NDCL_ERROR_TYPE, "source is c64");
    expect_error(quantile_of(s, &result, ndcl_slice(a, 0, 0, 0, 1), half), NDCL_ERROR_SHAPE,
                 "empty");
    expect_error(ndcl_median(s, made, a, NDCL_AXES(1), NULL), NDCL_ERROR_AXIS, "axis 1");
    assert_int_equal(result.kind, NDCL_KIND_UNSET);
    expect_ok(ndcl_release(&complex));
    expect_ok(ndcl_release(&a));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_view_gives_numpys_quantiles_over_any_axes),
        cmocka_unit_test(a_whole_q_picks_an_element_of_the_sources_type),
        cmocka_unit_test(a_negative_zero_keeps_its_sign_where_numpys_does),
        cmocka_unit_test(a_line_may_be_longer_than_2_to_the_32),
        cmocka_unit_test(the_result_may_overwrite_the_source),
        cmocka_unit_test(a_wrong_q_is_refused),
        cmocka_unit_test(a_wrong_method_or_source_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
