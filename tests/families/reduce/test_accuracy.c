// Rounding in long f32 reductions and scans, against the same in f64 on the host.
#include "support/devices/variants.h"
#include "support/dice.h"
#include "support/harness.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// A matrix of uniform values on the host and the device, to be worked along one axis.
typedef struct {
    ndcl_stream *stream;
    float *elements;
    ndcl_array array;
    int axis;
    int64_t lines, length;
} matrix;

static float element_of(const matrix *m, int64_t line, int64_t index)
{
    return m->elements[m->axis ? line * m->length + index : index * m->lines + line];
}

// Each shape has one line, two, or as many as they are long.
static void check_shapes(void (*check)(const matrix *), int most_bits, float least, float range)
{
    need_elements(1 << most_bits);
    matrix m = {.elements = allocate_items(1 << most_bits, sizeof(float))};
    begin_case(0);
    for (int64_t i = 0; i < 1 << most_bits; i++)
        m.elements[i] = least + range * ldexpf((float)(roll_bits() >> 40), -24);

    for (kernel_variant variant = GPU_KERNELS; variant <= CPU_KERNELS; variant++) {
        const int bits = takes_large_arrays(variant) && runs_every_case() ? most_bits : 18;
        const int64_t count = 1 << bits, lines[] = {1, 2, 2, 1 << bits / 2, 1 << bits / 2};
        for (int i = 0; i < LENGTH_OF(lines); i++) {
            clear_story();
            m = (matrix){variant_stream(variant), m.elements, {0}, i % 2, lines[i],
                         count / lines[i]};
            const ndcl_shape shape =
                m.axis ? NDCL_SHAPE(m.lines, m.length) : NDCL_SHAPE(m.length, m.lines);
            tell_shape(shape);
            tell(" along %d", m.axis);
            expect_ok(
                ndcl_upload(m.stream, ndcl_new(&m.array), ndcl_host(m.elements, NDCL_F32, shape)));
            check(&m);
            expect_ok(ndcl_release(&m.array));
        }
    }
    free(m.elements);
}

// Runs twice, and expects the same bits. The caller frees the result.
static float *compute(const matrix *m, ndcl_reduction reduction, bool scans)
{
    const int64_t count = scans ? m->lines * m->length : m->lines;
    float *results = allocate_items(2 * count, sizeof *results);
    for (int run = 0; run < 2; run++) {
        ndcl_array result = {0};
        expect_ok(scans
                      ? ndcl_scan(m->stream, ndcl_new(&result), reduction, m->array, m->axis, NULL)
                      : ndcl_reduce(m->stream, ndcl_new(&result), reduction, m->array,
                                    NDCL_AXES(m->axis), NULL));
        const ndcl_array host = ndcl_host(results + run * count, NDCL_F32, ndcl_shape_of(result));
        expect_ok(ndcl_download(m->stream, host, result));
        expect_ok(ndcl_release(&result));
    }
    if (memcmp((void *)results, (void *)(results + count), (size_t)count * sizeof *results) != 0)
        fail_case("the second run gave other bits");
    return results;
}

static void expect_within(double relative, double found, double right)
{
    if (!(fabs(found - right) <= relative * right)) fail_case("%.9g is not %.9g", found, right);
}

static double exact_sum(const matrix *m, int64_t line)
{
    double sum = 0;
    for (int64_t i = 0; i < m->length; i++)
        sum += element_of(m, line, i);
    return sum;
}

static void check_sums(const matrix *m)
{
    float *sums = compute(m, NDCL_SUM, false);
    for (int64_t line = 0; line < m->lines; line++)
        expect_within(1e-6, sums[line], exact_sum(m, line));
    free(sums);
}

static void check_variances(const matrix *m)
{
    float *variances = compute(m, NDCL_VAR, false);
    for (int64_t line = 0; line < m->lines; line++) {
        const double mean = exact_sum(m, line) / (double)m->length;
        double squares = 0;
        for (int64_t i = 0; i < m->length; i++)
            squares += (element_of(m, line, i) - mean) * (element_of(m, line, i) - mean);
        expect_within(1e-3, variances[line], squares / (double)m->length);
    }
    free(variances);
}

static void check_running_sums(const matrix *m)
{
    matrix sums = *m;
    sums.elements = compute(m, NDCL_SUM, true);
    for (int64_t line = 0; line < m->lines; line++) {
        double sum = 0;
        for (int64_t i = 0; i < m->length; i++) {
            sum += element_of(m, line, i);
            expect_within(2e-6, element_of(&sums, line, i), sum);
        }
    }
    free(sums.elements);
}

TEST(a_sum_is_within_1e_6_along_any_axis)
{
    check_shapes(check_sums, testing_in_full() ? 28 : 24, 0, 1);
}

// A uniform distribution has a spread of 1 when its range is the root of 12.
TEST(a_variance_survives_a_mean_of_1e4)
{
    check_shapes(check_variances, testing_in_full() ? 26 : 22, 1e4F, sqrtf(12));
}

TEST(every_running_sum_is_within_2e_6)
{
    check_shapes(check_running_sums, testing_in_full() ? 26 : 22, 0, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sum_is_within_1e_6_along_any_axis),
        cmocka_unit_test(a_variance_survives_a_mean_of_1e4),
        cmocka_unit_test(every_running_sum_is_within_2e_6),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
