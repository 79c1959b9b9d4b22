#include "support/arrays/literals.h"
#include "support/devices/variants.h"
#include "support/dice.h"
#include "support/families/fourier.h"
#include "support/harness.h"

#include <ndcl_fft.h>
#include <stdlib.h>

enum { MOST_RANK = 4 };

typedef struct {
    ndcl_shape a, b, result;
    int64_t start[MOST_RANK]; // Of the result, within the full convolution.
    ndcl_axes axes;
    ndcl_convolve_options options;
    bool correlates;
} problem;

static void unravel(int64_t flat, ndcl_shape shape, int64_t *index)
{
    for (int64_t axis = shape.rank - 1; axis >= 0; axis--) {
        index[axis] = flat % shape.length[axis];
        flat /= shape.length[axis];
    }
}

// The output that two elements contribute to, or -1.
static int64_t find_output(const problem *job, const int64_t *in_a, const int64_t *in_b)
{
    int64_t output = 0;
    for (int axis = 0; axis < job->result.rank; axis++) {
        const int64_t tap = job->correlates ? job->b.length[axis] - 1 - in_b[axis] : in_b[axis];
        int64_t index = job->a.length[axis] == 1 ? in_b[axis] : in_a[axis];
        if (lists_axis(job->axes, axis, job->result.rank))
            index = in_a[axis] + tap - job->start[axis];
        else if (job->b.length[axis] > 1 && index != in_b[axis])
            return -1;
        if (index < 0 || index >= job->result.length[axis]) return -1;
        output = output * job->result.length[axis] + index;
    }
    return output;
}

static number *model_convolution(const problem *job, const number *a, const number *b)
{
    number *sums = allocate_items(shape_count(job->result), sizeof *sums);
    for (int64_t j = 0; j < shape_count(job->b); j++) {
        int64_t in_a[MOST_RANK], in_b[MOST_RANK];
        unravel(j, job->b, in_b);
        const long double imaginary = job->correlates ? -b[j].imaginary : b[j].imaginary;
        for (int64_t i = 0; i < shape_count(job->a); i++) {
            unravel(i, job->a, in_a);
            const int64_t output = find_output(job, in_a, in_b);
            if (output < 0) continue;
            sums[output].real += a[i].real * b[j].real - a[i].imaginary * imaginary;
            sums[output].imaginary += a[i].real * imaginary + a[i].imaginary * b[j].real;
        }
    }
    return sums;
}

static void roll_lengths(problem *job, int axis, int64_t most, bool has_longer_b)
{
    const bool is_valid = job->options.mode == NDCL_CONVOLVE_VALID;
    const int64_t longer = roll(1, most), shorter = roll(1, longer < 40 ? longer : 40);
    const bool swaps = is_valid ? has_longer_b : one_in(3);
    int64_t a = swaps ? shorter : longer, b = swaps ? longer : shorter;
    if (!lists_axis(job->axes, axis, job->a.rank)) {
        a = one_in(3) ? 1 : shorter;
        b = one_in(2) ? 1 : shorter;
        job->result.length[axis] = a > b ? a : b;
    } else {
        const bool is_same = job->options.mode == NDCL_CONVOLVE_SAME;
        job->result.length[axis] = is_valid ? longer - shorter + 1 : is_same ? a : a + b - 1;
        job->start[axis] = (a + b - 1 - job->result.length[axis]) / 2;
    }
    job->a.length[axis] = a;
    job->b.length[axis] = b;
}

static void check(kernel_variant variant, ndcl_type type)
{
    static const int64_t longest[] = {1, 3000, 30, 9, 5};
    ndcl_stream *stream = variant_stream(variant);
    problem job = {.options = {sizeof job.options, .mode = (int32_t)roll(0, 2)},
                   .correlates = one_in(2)};
    const int64_t rank = job.a.rank = job.b.rank = job.result.rank = roll(0, MOST_RANK);
    job.axes = roll_axes(rank);
    const bool has_longer_b = one_in(3), has_many = job.axes.all ? rank > 3 : job.axes.count > 3;
    if (has_many && holds_integers(type)) job.axes = NDCL_AXES(0, 1, 3);
    job.options.method = (int32_t)(has_many ? 0 : roll(0, holds_integers(type) ? 1 : 2));
    for (int axis = 0; axis < rank; axis++)
        roll_lengths(&job, axis,
                     longest[rank] < most_elements() / 8 ? longest[rank] : most_elements() / 8,
                     has_longer_b);
    tell(" %s mode %d method %d correlates %d", ndcl_type_name(type), job.options.mode,
         job.options.method, job.correlates);
    tell_shape(job.a);
    tell_shape(job.b);
    tell_axes(job.axes);

    specimen a = any_specimen(stream, type, job.a, MAY_REPEAT),
             b = any_specimen(stream, type, job.b, WRITABLE);
    specimen to = any_specimen(stream, type, job.result, WRITABLE);
    number *of_a = fill_with_noise(&a), *of_b = fill_with_noise(&b),
           *right = model_convolution(&job, of_a, of_b);
    expect_ok((job.correlates ? ndcl_correlate : ndcl_convolve)(
        stream, to.view.array, a.view.array, b.view.array, job.axes, &job.options));
    // A few outputs may nearly cancel.
    const double slack = to.view.count < 16 ? 100 : 2;
    expect_near(&to, right,
                holds_integers(type) ? 1e-30 : slack * (uses_doubles(type) ? 2e-15 : 1e-6));
    free(of_a), free(of_b), free(right);
    free_specimen(&a), free_specimen(&b), free_specimen(&to);
}

TEST(any_views_convolve_along_any_axes_by_either_method)
{
    static const struct {
        ndcl_type type;
        int variants;
    } chosen[] = {{NDCL_F32, ON_BOTH}, {NDCL_C64, ON_CPU}, {NDCL_I32, ON_WIDE},
                  {NDCL_F64, 0},       {NDCL_C128, 0},     {NDCL_I64, 0}};
    int seed = 0;
    for (int i = 0; i < LENGTH_OF(chosen); i++) {
        for (EACH_VARIANT(variant)) {
            if (!is_tested(variant, chosen[i].variants) || !computes_in(variant, chosen[i].type))
                continue;
            for (int n = 0; n < case_count(150); n++) {
                begin_case(seed++);
                check(variant, chosen[i].type);
            }
        }
    }
}

static void expect_filtered(bool correlates, int mode, value_list values)
{
    ndcl_stream *stream = variant_stream(NATIVE_KERNELS);
    ndcl_array a = array_counting(stream, NDCL_F32, NDCL_SHAPE(1, 5), 1), result;
    const ndcl_array b = ndcl_host((float[]){1, 0, 0, 10}, NDCL_F32, NDCL_SHAPE(4));
    const ndcl_convolve_options options = {sizeof options, .mode = mode};
    expect_ok((correlates ? ndcl_correlate : ndcl_convolve)(stream, ndcl_new(&result), a, b,
                                                            NDCL_AXES(1), &options));
    expect_values(stream, result, values);
    if (mode == NDCL_CONVOLVE_SAME && !correlates) {
        expect_ok(ndcl_convolve(stream, a, a, b, NDCL_AXES(-1), &options));
        expect_values(stream, a, values);
    }
    expect_ok(ndcl_release(&a) || ndcl_release(&result));
}

TEST(each_mode_keeps_the_outputs_that_scipy_keeps)
{
    expect_filtered(false, NDCL_CONVOLVE_FULL, VALUES(1, 2, 3, 14, 25, 30, 40, 50));
    expect_filtered(false, NDCL_CONVOLVE_SAME, VALUES(2, 3, 14, 25, 30));
    expect_filtered(false, NDCL_CONVOLVE_VALID, VALUES(14, 25));
    expect_filtered(true, NDCL_CONVOLVE_SAME, VALUES(20, 30, 41, 52, 3));
}

TEST(inputs_that_have_no_convolution_are_refused)
{
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    ndcl_array a = array_filled(s, NDCL_I32, NDCL_SHAPE(2, 3, 2, 2), 1), result;
    const ndcl_array to = ndcl_new(&result), turned = ndcl_permute(a, NDCL_AXES(1, 0, 2, 3));
    const ndcl_convolve_options valid = {sizeof valid, .mode = NDCL_CONVOLVE_VALID};
    const ndcl_convolve_options by_fft = {sizeof by_fft, .method = NDCL_CONVOLVE_BY_FFT};
    const ndcl_convolve_options wrong = {sizeof wrong, .mode = 3};
    expect_error(ndcl_convolve(s, to, a, turned, NDCL_AXES(0), NULL), NDCL_ERROR_SHAPE,
                 "do not broadcast along axis 1");
    expect_error(ndcl_convolve(s, to, a, turned, NDCL_AXES(0, 1), &valid), NDCL_ERROR_SHAPE,
                 "at least as long");
    expect_error(ndcl_correlate(s, to, a, ndcl_slice(a, 0, 0, 0, 1), NDCL_AXES(0), NULL),
                 NDCL_ERROR_SHAPE, "ndcl_correlate: b has length 0");
    expect_error(ndcl_convolve(s, to, a, a, NDCL_AXES(0), &by_fft), NDCL_ERROR_TYPE, "would round");
    expect_error(ndcl_convolve(s, to, a, a, NDCL_ALL_AXES, NULL), NDCL_ERROR_UNSUPPORTED,
                 "more than 3 axes");
    expect_error(ndcl_convolve(s, to, a, a, NDCL_AXES(0), &wrong), NDCL_ERROR_ARGUMENT,
                 "options.mode");
    expect_ok(ndcl_release(&a));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_views_convolve_along_any_axes_by_either_method),
        cmocka_unit_test(each_mode_keeps_the_outputs_that_scipy_keeps),
        cmocka_unit_test(inputs_that_have_no_convolution_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
