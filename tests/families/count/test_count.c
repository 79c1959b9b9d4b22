// Histograms and bincount, against a plain loop over the edges.
#include "support/arrays/guarded.h"
#include "support/arrays/literals.h"
#include "support/arrays/numbers.h"
#include "support/devices/opening.h"
#include "support/devices/variants.h"
#include "support/dice.h"
#include "support/harness.h"

#include <float.h>
#include <math.h>
#include <ndcl_sort.h>
#include <stdlib.h>

#define NONE ((ndcl_array){0})
#define HOST(type, name, ...)                                                                      \
    ndcl_host((name[]){__VA_ARGS__}, type, NDCL_SHAPE(LENGTH_OF(((name[]){__VA_ARGS__}))))
#define FLOATS(...) HOST(NDCL_F32, float, __VA_ARGS__)
#define DOUBLES(...) HOST(NDCL_F64, double, __VA_ARGS__)
#define INTEGERS(...) HOST(NDCL_I64, int64_t, __VA_ARGS__)

static int variants_for(ndcl_type type, bool is_weighted)
{
    if (type == NDCL_F32 && !is_weighted) return ON_BOTH | IN_SAMPLE;
    if (type == NDCL_I64) return is_weighted ? ON_BOTH : ON_CPU | ON_WIDE;
    return type == NDCL_U8 && !is_weighted ? ON_CPU : 0;
}

static long double as_type(ndcl_type type, long double value)
{
    uint64_t bits[2];
    store_number(type, bits, 0, (number){value, 0, false});
    return load_number(type, bits, 0).real;
}

static long double element_of(const specimen *array, int64_t index)
{
    return load_number(array->memory.type, array->memory.expected, array->view.place[index]).real;
}

static void set_value(const specimen *array, int64_t index, long double value)
{
    store_number(array->memory.type, array->memory.expected, array->view.place[index],
                 (number){value, 0, false});
}

typedef enum { EVEN, HOST_EDGES, DEVICE_EDGES, BINCOUNT } call_kind;

typedef struct {
    call_kind kind;
    int64_t bins;
    double low, high;
    double *edges;
} binning;

// Few, and then enough for windows and for claimed slots on a GPU.
static int64_t roll_bins(ndcl_type type)
{
    if (type == NDCL_F16) return roll(1, 20);
    return !one_in(4) || most_elements() < 100000 ? roll(1, one_in(2) ? 9 : 300)
           : one_in(2)                            ? roll(3000, 20000)
                                                  : 70000;
}

static binning roll_binning(ndcl_type type)
{
    const bool is_exact = holds_integers(type);
    binning b = {.kind = (call_kind)roll(EVEN, is_exact ? BINCOUNT : DEVICE_EDGES)};
    b.bins = roll_bins(type);
    b.low = (double)roll(-60, 20) / (one_in(2) ? 1 : 7);
    b.high = b.low + (one_in(3) ? (double)b.bins : (double)roll(30, 3000) / 10);
    b.edges = allocate_items(b.bins + 1, sizeof *b.edges);
    const double step = (b.high - b.low) / (double)b.bins;
    for (int64_t i = 0; i <= b.bins; i++) {
        const volatile double rise = (double)i * step;
        double *edge = &b.edges[i];
        *edge = i == b.bins ? b.high : rise + b.low;
        if (b.kind != EVEN && i) *edge = edge[-1] + step * (double)roll(0, 2);
        if (b.kind == BINCOUNT) *edge = (double)i - (i == b.bins);
    }
    for (int64_t i = 0; i <= b.bins; i++) {
        if (b.kind == DEVICE_EDGES || (b.kind == EVEN && !is_exact))
            b.edges[i] = (double)as_type(type, b.edges[i]);
    }
    tell(" call %d with %d bins from %g to %g", b.kind, (int)b.bins, b.low, b.high);
    return b;
}

// Most are on an edge, or as close beside it as the type allows.
static long double roll_value(const binning *b, ndcl_type type, int64_t spread)
{
    const double edge = b->edges[roll(0, spread)];
    if (b->kind == BINCOUNT) return edge;
    if (holds_integers(type)) return floor(edge) + (double)roll(-1, 1);
    if (one_in(300)) return (double[]){NAN, INFINITY, -INFINITY, -0.0, -1e30}[roll(0, 4)];
    const double epsilon = type == NDCL_F64   ? DBL_EPSILON
                           : type == NDCL_F32 ? FLT_EPSILON
                                              : 0x1p-10;
    return spread % 2 ? edge * (1 + epsilon * (double)roll(-1, 1))
                      : edge + (double)roll(-99, 99) / 101;
}

static int64_t bin_of(const binning *b, long double value)
{
    if (!(value >= b->edges[0] && value <= b->edges[b->bins])) return -1;
    int64_t low = 0, high = b->bins;
    while (high - low > 1) {
        const int64_t middle = (low + high) / 2;
        *(value >= b->edges[middle] ? &low : &high) = middle;
    }
    return low;
}

static void model_count(const binning *b, const specimen *to, const specimen *source,
                        const specimen *weights)
{
    number *sums = allocate_items(b->bins, sizeof *sums);
    for (int64_t i = 0; i < source->view.count; i++) {
        const int64_t bin = bin_of(b, element_of(source, i));
        const number weight = weights ? load_number(weights->memory.type, weights->memory.expected,
                                                    weights->view.place[i])
                                      : (number){1, 0, true};
        if (bin < 0) continue;
        sums[bin] = (number){sums[bin].real + weight.real, sums[bin].imaginary + weight.imaginary,
                             weight.is_integer};
    }
    for (int64_t bin = 0; bin < b->bins; bin++)
        store_number(to->memory.type, to->memory.expected, to->view.place[bin], sums[bin]);
    free(sums);
}

static ndcl_status call_with(ndcl_stream *stream, const binning *b, ndcl_array to,
                             ndcl_array source, ndcl_array weights)
{
    const ndcl_array listed = ndcl_host(b->edges, NDCL_F64, NDCL_SHAPE(b->bins + 1));
    if (b->kind == EVEN)
        return ndcl_histogram(stream, to, source, b->bins, b->low, b->high, weights);
    if (b->kind == HOST_EDGES)
        return ndcl_histogram_with_edges(stream, to, source, listed, weights);
    if (b->kind == BINCOUNT) return ndcl_bincount(stream, to, source, 0, weights);

    specimen edges = any_specimen(stream, (ndcl_type)source.type, ndcl_shape_of(listed), WRITABLE);
    for (int64_t i = 0; i <= b->bins; i++)
        set_value(&edges, i, b->edges[i]);
    write_expected(&edges.memory);
    const ndcl_status status =
        ndcl_histogram_with_edges(stream, to, source, edges.view.array, weights);
    free_specimen(&edges);
    return status;
}

// Their sums are exact in a long double, so there is one right way to round them.
static specimen roll_weights(ndcl_stream *stream, ndcl_shape shape, bool may_be_complex)
{
    const ndcl_type type =
        (ndcl_type)roll(FIRST_TESTED_TYPE, may_be_complex ? LAST_TESTED_TYPE : NDCL_F64);
    const specimen weights = any_specimen(stream, type, shape, MAY_REPEAT);
    tell(" %s weights", ndcl_type_name(type));
    for (int64_t i = 0; i < weights.view.count; i++) {
        const long double value = ldexpl((long double)roll(-999, 999), (int)roll(-14, 4));
        store_number(type, weights.memory.expected, weights.view.place[i],
                     (number){value, (long double)roll(-9, 9), false});
    }
    write_expected(&weights.memory);
    return weights;
}

static void check_count(kernel_variant variant, ndcl_type type, bool is_weighted)
{
    ndcl_stream *stream = variant_stream(variant);
    const ndcl_shape shape = roll_shape();
    const binning b = roll_binning(type);
    specimen source = any_specimen(stream, type, shape, MAY_REPEAT);
    const int64_t spread = one_in(3) ? roll(0, b.bins) : b.bins;
    for (int64_t i = 0; i < source.view.count; i++)
        set_value(&source, i, roll_value(&b, type, spread));
    write_expected(&source.memory);

    specimen weights =
        is_weighted ? roll_weights(stream, shape, b.kind != BINCOUNT) : (specimen){0};
    ndcl_type result = !is_weighted         ? NDCL_I64
                       : b.kind == BINCOUNT ? NDCL_F64
                                            : weights.memory.type;
    if (kind_letter(result) != 'c' && one_in(4)) result = (ndcl_type)roll(NDCL_F16, NDCL_C128);
    specimen to = any_specimen(stream, result, NDCL_SHAPE(b.bins), WRITABLE);
    expect_ok(call_with(stream, &b, to.view.array, source.view.array, weights.view.array));
    model_count(&b, &to, &source, is_weighted ? &weights : NULL);
    expect_contents(&to.memory, SAME_VALUES);

    if (is_weighted) free_specimen(&weights);
    free_specimen(&to);
    free_specimen(&source);
    free(b.edges);
}

SAMPLE_TEST(any_view_is_counted_into_any_bins)
{
    enum { CASES = 60 };
    int seed = 0;
    for (ndcl_type type = FIRST_TESTED_TYPE; type <= NDCL_F64; type++) {
        for (int is_weighted = 0; is_weighted < 2; is_weighted++) {
            for (EACH_VARIANT(variant), seed += CASES) {
                if (!is_tested(variant, variants_for(type, is_weighted)) ||
                    !computes_in(variant, type))
                    continue;
                for (int i = 0; i < case_count(CASES); i++) {
                    begin_case(seed + i);
                    tell(" %s", ndcl_type_name(type));
                    check_count(variant, type, is_weighted);
                }
            }
        }
    }
}

static void expect_bins(ndcl_stream *stream, ndcl_array *result, ndcl_type type, value_list values)
{
    assert_int_equal(result->type, type);
    expect_shape(*result, NDCL_SHAPE(values.count));
    expect_values(stream, *result, values);
    expect_ok(ndcl_release(result));
}

// 0.7 as f32 is below 0.7 as f64. NumPy rounds even edges to the source's type, but not listed
// ones.
TEST(even_edges_are_rounded_as_numpy_rounds_them)
{
    ndcl_stream *s = variant_stream(CPU_KERNELS);
    ndcl_array r = {0};
    expect_ok(ndcl_histogram(s, ndcl_new(&r), FLOATS(0.7F, 1.4F), 2, 0, 1.4, NONE));
    expect_bins(s, &r, NDCL_I64, VALUES(0, 2));
    expect_ok(
        ndcl_histogram_with_edges(s, ndcl_new(&r), FLOATS(0.7F, 1.1F), DOUBLES(0, 0.7, 1.1), NONE));
    expect_bins(s, &r, NDCL_I64, VALUES(1, 0));
    expect_ok(ndcl_histogram(s, ndcl_new(&r), FLOATS(3, 3, 3.5F, 4), 3, 3, 3, NONE));
    expect_bins(s, &r, NDCL_I64, VALUES(0, 2, 1));
}

TEST(ranges_may_be_as_wide_as_the_type_or_wider)
{
    ndcl_stream *s = variant_stream(CPU_KERNELS);
    ndcl_array r = {0};
    expect_ok(ndcl_histogram(s, ndcl_new(&r), FLOATS(-3e38F, -1, 1, 3e38F), 2, -3e38, 3e38, NONE));
    expect_bins(s, &r, NDCL_I64, VALUES(2, 2));
    expect_ok(ndcl_histogram_with_edges(s, ndcl_new(&r), FLOATS(-INFINITY, 0, NAN, INFINITY),
                                        FLOATS(-INFINITY, 0, INFINITY), NONE));
    expect_bins(s, &r, NDCL_I64, VALUES(1, 2));
    const ndcl_array extremes = INTEGERS(INT64_MIN, -1, 0, INT64_MAX);
    expect_ok(ndcl_histogram(s, ndcl_new(&r), extremes, 6, -0x3p63, 0x3p63, NONE));
    expect_bins(s, &r, NDCL_I64, VALUES(0, 0, 2, 1, 1, 0));
    expect_ok(ndcl_histogram(s, ndcl_new(&r), extremes, 2, 1e30, 2e30, NONE));
    expect_bins(s, &r, NDCL_I64, VALUES(0, 0));
    expect_ok(ndcl_histogram(s, ndcl_new(&r), INTEGERS(0, 1), 2, 0.2, 0.8, NONE));
    expect_bins(s, &r, NDCL_I64, VALUES(0, 0));
}

TEST(large_integers_meet_integer_edges_exactly_and_others_as_f64)
{
    ndcl_stream *s = variant_stream(CPU_KERNELS);
    const int64_t big = INT64_C(1) << 60;
    const ndcl_array values = INTEGERS(big - 65, big - 64, big - 1, big, big + 1);
    ndcl_array r = {0};
    expect_ok(ndcl_histogram_with_edges(s, ndcl_new(&r), values, INTEGERS(0, big - 1, big), NONE));
    expect_bins(s, &r, NDCL_I64, VALUES(2, 2));
    expect_ok(ndcl_histogram_with_edges(s, ndcl_new(&r), values, DOUBLES(0, 0x1p60, 0x1p60), NONE));
    expect_bins(s, &r, NDCL_I64, VALUES(1, 4));
}

TEST(any_weights_are_summed_to_the_precision_of_their_own_bin)
{
    for (kernel_variant variant = GPU_KERNELS; variant <= CPU_KERNELS; variant++) {
        ndcl_stream *s = variant_stream(variant);
        ndcl_array r = {0};
        expect_ok(ndcl_bincount(s, ndcl_new(&r), INTEGERS(0, 0, 1, 1, 2, 2, 2, 3, 3, 4, 4), 0,
                                DOUBLES(1e300, 1e300, 1e-300, 1e-300, 1, 0x1p-53, 0x1p-60,
                                        0x1p-1074, 0x1p-1073, DBL_MAX, DBL_MAX)));
        expect_bins(s, &r, NDCL_F64, VALUES(2e300, 2e-300, 1 + 0x1p-52, 0x3p-1074, INFINITY));
        expect_ok(ndcl_bincount(
            s, ndcl_new(&r), INTEGERS(0, 0, 1, 1, 2, 2, 3, 3, 4), 0,
            FLOATS(INFINITY, -1, 1, -INFINITY, INFINITY, -INFINITY, NAN, INFINITY, 5)));
        expect_bins(s, &r, NDCL_F64, VALUES(INFINITY, -INFINITY, NAN, NAN, 5));
        expect_ok(ndcl_bincount(s, ndcl_new(&r), INTEGERS(0, 0, 0), 0,
                                HOST(NDCL_U64, uint64_t, UINT64_MAX, UINT64_MAX, 2)));
        expect_bins(s, &r, NDCL_F64, VALUES(0x1p65));
    }
}

TEST(a_new_bincount_is_as_long_as_its_values_need)
{
    ndcl_stream *s = variant_stream(CPU_KERNELS);
    ndcl_array r = {0};
    expect_ok(ndcl_bincount(s, ndcl_new(&r), INTEGERS(3, 1, 3), 2, NONE));
    expect_bins(s, &r, NDCL_I64, VALUES(0, 1, 0, 2));
    expect_ok(ndcl_bincount(s, ndcl_new(&r), INTEGERS(1), 3, NONE));
    expect_bins(s, &r, NDCL_I64, VALUES(0, 1, 0));
    expect_ok(ndcl_bincount(s, ndcl_new(&r), ndcl_host(NULL, NDCL_I64, NDCL_SHAPE(0)), 0, NONE));
    expect_shape(r, NDCL_SHAPE(0));
    expect_ok(ndcl_release(&r));
    expect_error(ndcl_bincount(s, ndcl_new(&r), INTEGERS(3, -2), 0, NONE), NDCL_ERROR_SHAPE,
                 "-2, which is negative");
    expect_error(ndcl_bincount(s, ndcl_new(&r), INTEGERS(INT64_MAX), 0, NONE), NDCL_ERROR_SHAPE,
                 "too large");
    assert_int_equal(r.kind, NDCL_KIND_UNSET);
}

TEST(any_fault_that_only_the_device_sees_fails_the_next_wait)
{
    for (kernel_variant variant = GPU_KERNELS; variant <= CPU_KERNELS; variant++) {
        ndcl_stream *s = variant_stream(variant);
        ndcl_array r = array_filled(s, NDCL_F64, NDCL_SHAPE(2), 9);
        expect_ok(ndcl_bincount(s, r, INTEGERS(1, -5), 0, FLOATS(3, 4)));
        expect_error(ndcl_wait(s), NDCL_ERROR_SHAPE, "ndcl_bincount, index -5");
        expect_values(s, r, VALUES(0, 3));
        expect_ok(ndcl_bincount(s, r, INTEGERS(2), 0, FLOATS(3)));
        expect_error(ndcl_wait(s), NDCL_ERROR_SHAPE, "index 2");

        ndcl_array edges = array_of(s, NDCL_F32, NDCL_SHAPE(3), VALUES(0, 2, 1));
        expect_ok(ndcl_histogram_with_edges(s, r, FLOATS(1), edges, NONE));
        expect_error(ndcl_wait(s), NDCL_ERROR_ARGUMENT, "ndcl_histogram_with_edges, edges[2]");
        expect_ok(ndcl_release(&edges));
        expect_ok(ndcl_release(&r));
    }
}

TEST(the_destination_may_be_the_source)
{
    ndcl_stream *s = variant_stream(CPU_KERNELS);
    ndcl_array a = array_of(s, NDCL_I64, NDCL_SHAPE(4), VALUES(3, 3, 0, 2));
    expect_ok(ndcl_bincount(s, a, a, 0, NONE));
    expect_bins(s, &a, NDCL_I64, VALUES(1, 0, 1, 2));
}

TEST(scratch_memory_follows_the_bins_and_not_the_source)
{
    enum { BINS = 1 << 14, COUNT = 1 << 20, SLACK = 4096 };
    need_elements(COUNT);
    for (int shape = NDCL_KERNELS_GPU; shape <= NDCL_KERNELS_CPU; shape++) {
        ndcl_device *device = open_with((ndcl_open_options){.kernel_shape = shape});
        ndcl_device_info info = {.size = sizeof info};
        expect_ok(ndcl_get_device_info(device, &info));
        ndcl_stream *s = ndcl_default_stream(device);
        ndcl_array r = array_filled(s, NDCL_F64, NDCL_SHAPE(BINS), 0);
        const ndcl_array one =
            ndcl_broadcast(array_filled(s, NDCL_I64, NDCL_SHAPE(1), 1), NDCL_SHAPE(COUNT));
        const uint64_t before = memory_of(device).in_use;
        expect_ok(ndcl_bincount(s, r, one, 0, one));
        const uint64_t planes = shape == NDCL_KERNELS_GPU ? 1 : 2 * info.compute_units;
        assert_in_range(memory_of(device).peak_in_use - before, 1, planes * BINS * 20 + SLACK);
        expect_values(s, ndcl_slice(r, 0, 0, 3, 1), VALUES(0, COUNT, 0));
        ndcl_close(device);
    }
}

TEST(bad_bins_types_and_shapes_are_refused)
{
    ndcl_stream *s = variant_stream(CPU_KERNELS);
    ndcl_array r = {0};
    const ndcl_array out = ndcl_new(&r), x = FLOATS(1, 2);
    expect_error(ndcl_histogram(s, out, x, 0, 0, 1, NONE), NDCL_ERROR_ARGUMENT, "bins is 0");
    expect_error(ndcl_histogram(s, out, x, 2, 1, 0, NONE), NDCL_ERROR_ARGUMENT, "above high");
    expect_error(ndcl_histogram(s, out, x, 2, 0, NAN, NONE), NDCL_ERROR_ARGUMENT, "not finite");
    expect_error(ndcl_histogram(s, out, x, 99, 1, 1 + 1e-6, NONE), NDCL_ERROR_ARGUMENT,
                 "too narrow for f32");
    expect_error(ndcl_histogram(s, out, x, INT64_MAX, 0, 1, NONE), NDCL_ERROR_SHAPE, "too large");
    expect_error(ndcl_histogram(s, out, x, 2, 0, 1, FLOATS(1)), NDCL_ERROR_SHAPE,
                 "weights has shape (1,)");
    expect_error(
        ndcl_histogram(s, out, ndcl_host("12345678", NDCL_C64, NDCL_RANK_0), 2, 0, 1, NONE),
        NDCL_ERROR_TYPE, "source is c64");
    expect_error(ndcl_histogram_with_edges(s, out, x, FLOATS(0, 2, 1), NONE), NDCL_ERROR_ARGUMENT,
                 "edges[2] is 1, which is less");
    expect_error(ndcl_histogram_with_edges(s, out, x, FLOATS(0, NAN), NONE), NDCL_ERROR_ARGUMENT,
                 "edges[1] is NaN");
    expect_error(ndcl_histogram_with_edges(s, out, x, ndcl_select(x, 0, 0), NONE), NDCL_ERROR_SHAPE,
                 "edges has shape ()");
    expect_error(ndcl_bincount(s, out, x, 0, NONE), NDCL_ERROR_TYPE, "source is f32");
    expect_error(ndcl_bincount(s, out, INTEGERS(1), -1, NONE), NDCL_ERROR_ARGUMENT, "min_length");
    assert_int_equal(r.kind, NDCL_KIND_UNSET);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_view_is_counted_into_any_bins),
        cmocka_unit_test(even_edges_are_rounded_as_numpy_rounds_them),
        cmocka_unit_test(ranges_may_be_as_wide_as_the_type_or_wider),
        cmocka_unit_test(large_integers_meet_integer_edges_exactly_and_others_as_f64),
        cmocka_unit_test(any_weights_are_summed_to_the_precision_of_their_own_bin),
        cmocka_unit_test(a_new_bincount_is_as_long_as_its_values_need),
        cmocka_unit_test(any_fault_that_only_the_device_sees_fails_the_next_wait),
        cmocka_unit_test(the_destination_may_be_the_source),
        cmocka_unit_test(scratch_memory_follows_the_bins_and_not_the_source),
        cmocka_unit_test(bad_bins_types_and_shapes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
