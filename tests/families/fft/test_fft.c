#include "support/arrays/guarded.h"
#include "support/devices/variants.h"
#include "support/dice.h"
#include "support/families/fourier.h"
#include "support/harness.h"

#include <math.h>
#include <ndcl_fft.h>
#include <stdlib.h>

typedef enum { FFT, IFFT, RFFT, IRFFT, KINDS } kind;

static const struct {
    const char *name;
    ndcl_status (*call)(ndcl_stream *, ndcl_array, ndcl_array, ndcl_axes, const ndcl_fft_options *);
} kinds[] = {{"fft", ndcl_fft}, {"ifft", ndcl_ifft}, {"rfft", ndcl_rfft}, {"irfft", ndcl_irfft}};

typedef struct {
    kind what;
    bool is_double, has_real_source, is_plain, is_in_place;
    ndcl_shape shape; // Of the source.
    ndcl_axes axes;
    ndcl_fft_options options;
} problem;

static int axis_at(const problem *job, int i)
{
    return (int)((job->axes.axis[i] + job->shape.rank) % job->shape.rank);
}

static int64_t length_at(const problem *job, int i)
{
    const ndcl_shape *given = &job->options.lengths;
    const int64_t own = job->shape.length[axis_at(job, i)];
    if (given->rank && given->length[i] > 0) return given->length[i];
    return job->what == IRFFT && i == job->axes.count - 1 ? 2 * (own - 1) : own;
}

static ndcl_shape model_problem(const problem *job, number **values)
{
    const bool is_inverse = job->what == IFFT || job->what == IRFFT;
    ndcl_shape shape = job->shape;
    long double points = 1;
    for (int i = 0; i < job->axes.count; i++) {
        const int64_t length = length_at(job, i);
        const bool is_last = i == job->axes.count - 1;
        if (job->what == IRFFT && is_last) model_mirror(values, &shape, axis_at(job, i), length);
        model_transform(values, &shape, axis_at(job, i), length, is_inverse);
        if (job->what == RFFT && is_last)
            model_resize(values, &shape, axis_at(job, i), length / 2 + 1);
        points *= (long double)length;
    }
    const bool divides = job->options.norm == (is_inverse ? NDCL_NORM_BACKWARD : NDCL_NORM_FORWARD);
    const long double divisor = job->options.norm == NDCL_NORM_ORTHO ? sqrtl(points)
                                : divides                            ? points
                                                                     : 1;
    for (int64_t i = 0; i < shape_count(shape); i++) {
        (*values)[i].real /= divisor;
        (*values)[i].imaginary = job->what == IRFFT ? 0 : (*values)[i].imaginary / divisor;
    }
    return shape;
}

static double worst_error[2];

static void check(kernel_variant variant, problem job)
{
    ndcl_stream *stream = variant_stream(variant);
    const ndcl_type real = job.is_double ? NDCL_F64 : NDCL_F32,
                    both = job.is_double ? NDCL_C128 : NDCL_C64;
    const ndcl_type type = job.what == RFFT || job.has_real_source ? real : both;
    job.options.size = sizeof job.options;
    tell(" %s %s of ", kinds[job.what].name, ndcl_type_name(type));
    tell_shape(job.shape);
    tell_axes(job.axes);
    tell_shape(job.options.lengths);
    specimen from = job.is_plain ? plain_specimen(stream, type, job.shape)
                                 : any_specimen(stream, type, job.shape, WRITABLE);
    number *values = fill_with_noise(&from);
    const ndcl_shape shape = model_problem(&job, &values);
    const ndcl_type result = job.what == IRFFT ? real : both;
    const bool is_in_place = job.is_in_place && type == result && !job.options.lengths.rank;
    specimen to = is_in_place    ? from
                  : job.is_plain ? plain_specimen(stream, result, shape)
                                 : any_specimen(stream, result, shape, WRITABLE);
    expect_ok(kinds[job.what].call(stream, to.view.array, from.view.array, job.axes, &job.options));
    const double error = expect_near(&to, values, job.is_double ? 2e-15 : 1e-6);
    worst_error[job.is_double] = fmax(worst_error[job.is_double], error);
    if (!is_in_place) {
        expect_contents(&from.memory, SAME_BITS);
        free_specimen(&to);
    }
    free_specimen(&from);
    free(values);
}

static bool runs(kernel_variant variant, bool is_double)
{
    return is_tested(variant, is_double ? ON_CPU : ON_BOTH | IN_SAMPLE) &&
           computes_in(variant, is_double ? NDCL_F64 : NDCL_F32);
}

#define EACH_PROGRAM(variant)                                                                      \
    for (EACH_VARIANT(variant))                                                                    \
        for (int is_double = 0; is_double < 2; is_double++)                                        \
            if (runs(variant, is_double))

static int64_t roll_length(int64_t most)
{
    static const int factors[] = {2, 2, 2, 3, 3, 5, 7, 11, 61, 67};
    const int64_t limit = roll(1, most);
    const int choices = one_in(3) ? 1 : LENGTH_OF(factors) - 3 * one_in(2);
    int64_t length = 1;
    for (int tries = 0; tries < 24; tries++) {
        const int factor = factors[roll(0, choices - 1)];
        if (length * factor <= limit) length *= factor;
    }
    return one_in(4) && limit < 600 ? limit : length;
}

static problem roll_problem(bool is_double)
{
    problem job = {(kind)roll(0, KINDS - 1), is_double, .is_in_place = one_in(3)};
    job.has_real_source = job.what != IRFFT && one_in(4);
    job.shape.rank = roll(1, 4);
    int64_t room = most_elements() < 9000 ? most_elements() : 9000;
    const ndcl_axes order = roll_order(job.shape.rank);
    for (int i = 0; i < job.shape.rank; i++) {
        const int axis = (int)((order.axis[i] + job.shape.rank) % job.shape.rank);
        room /= job.shape.length[axis] = roll_length(one_in(2) && room > 40 ? 40 : room);
    }
    job.axes = roll_order(job.shape.rank);
    job.axes.count = one_in(2) ? 1 : (int)roll(1, job.shape.rank);
    job.options.norm = (int32_t)roll(NDCL_NORM_BACKWARD, NDCL_NORM_FORWARD);
    if (job.what == IRFFT || one_in(3)) {
        job.options.lengths.rank = job.axes.count;
        for (int i = 0; i < job.axes.count; i++) {
            const int64_t own = job.shape.length[axis_at(&job, i)];
            const bool is_halved = job.what == IRFFT && i == job.axes.count - 1;
            job.options.lengths.length[i] = one_in(2)   ? roll_length(2 * own)
                                            : is_halved ? 2 * own - roll(1, 1 + (own > 1))
                                                        : -1;
        }
    }
    return job;
}

SAMPLE_TEST(any_view_is_transformed_over_any_axes)
{
    int seed = 0;
    EACH_PROGRAM(variant)
    {
        for (int i = 0; i < case_count(takes_large_arrays(variant) ? 200 : 50); i++) {
            begin_case(seed++);
            check(variant, roll_problem(is_double));
        }
    }
}

static problem lines_of(kind what, bool is_double, int64_t lines, int64_t length)
{
    const int64_t stored = what == IRFFT ? length / 2 + 1 : length;
    return (problem){what,
                     is_double,
                     .is_plain = true,
                     .shape = NDCL_SHAPE(lines, stored),
                     .axes = NDCL_AXES(1),
                     .options.lengths = NDCL_SHAPE(length)};
}

TEST(every_length_to_512_is_accurate_and_compiles_nothing)
{
    need_elements(1 << 18);
    EACH_PROGRAM(variant)
    {
        if (variant == WIDE_GPU_KERNELS) continue;
        ndcl_counters before = {.size = sizeof before}, after = before;
        for (int length = 1; length <= 512; length++) {
            begin_case(length);
            check(variant, lines_of(FFT, is_double, 1, length));
            if (length == 1) expect_ok(ndcl_get_counters(variant_device(variant), &before));
            if (takes_large_arrays(variant) && length % 100 < case_count(100))
                check(variant, lines_of((kind)roll(IFFT, IRFFT), is_double, 5, length));
        }
        expect_ok(ndcl_get_counters(variant_device(variant), &after));
        assert_int_equal(after.compiled + after.loaded, before.compiled + before.loaded);
    }
}

// Powers of two, smooth lengths, some with a factor that has no butterfly, primes, and a large
// prime times a little.
TEST(long_lines_of_each_kind_are_accurate)
{
    static const int64_t lengths[] = {1024, 2048,  4096,  8192, 32768, 1 << 17, 1000, 2187, 3000,
                                      6561, 44100, 59049, 3721, 2431,  1031,    4099, 3086};
    need_elements(1 << 18);
    EACH_PROGRAM(variant)
    {
        for (int i = 0; i < LENGTH_OF(lengths) + case_count(4); i++) {
            begin_case(i);
            problem job = lines_of((kind)roll(0, KINDS - 1), is_double, 1,
                                   i < LENGTH_OF(lengths) ? lengths[i] : roll_length(1 << 17));
            if (job.shape.length[1] <= 8192 && i < 10) job.shape.length[0] = 5;
            check(variant, job);
        }
        if (!takes_large_arrays(variant) || !runs_every_case()) continue;
        begin_case(0);
        check(variant,
              lines_of(FFT, is_double, 1, testing_in_full() ? 3 << 21 : 1 << 20 | 1 << 18));
    }
    print_message("worst errors: %.2g in f32, %.2g in f64\n", worst_error[0], worst_error[1]);
}

TEST(a_program_for_one_length_serves_every_layout_and_direction)
{
    static const int64_t lengths[] = {1000, 64, 1, 6000, 67, 8192};
    need_elements(1 << 18);
    for (EACH_VARIANT(variant)) {
        for (int i = 0;
             i < (testing_in_full() ? LENGTH_OF(lengths) : 1) && is_tested(variant, ON_BOTH); i++) {
            for (int seed = 0; seed < 2 * KINDS; seed++) {
                begin_case(seed);
                problem job = lines_of((kind)(seed / 2), false, 7, lengths[i]);
                job.is_plain = seed % 2;
                job.options.compiles_for_length = 1;
                check(variant, job);
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_view_is_transformed_over_any_axes),
        cmocka_unit_test(every_length_to_512_is_accurate_and_compiles_nothing),
        cmocka_unit_test(long_lines_of_each_kind_are_accurate),
        cmocka_unit_test(a_program_for_one_length_serves_every_layout_and_direction),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
