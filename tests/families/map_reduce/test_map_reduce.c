// Users' reductions and searches over every kind of layout, against a host loop.
#include "support/arrays/grouping.h"
#include "support/arrays/literals.h"
#include "support/devices/variants.h"
#include "support/dice.h"
#include "support/harness.h"

#include <math.h>
#include <ndcl_kernel.h>
#include <stdio.h>
#include <stdlib.h>

static const ndcl_kernel *reduction(const char *declaration, const char *body, const char *combine,
                                    const char *identity)
{
    const ndcl_kernel *kernel;
    expect_ok(ndcl_define_reduction(&kernel, declaration, body, combine, identity, NULL));
    return kernel;
}

static const ndcl_kernel *search(const char *declaration, const char *test)
{
    const ndcl_kernel *kernel;
    expect_ok(ndcl_define_search(&kernel, declaration, test, NULL));
    return kernel;
}

// Each element has a score: the sum of its inputs and its index, and perhaps of a table's entry. A
// reduction adds up the scores that are not multiples of `period`, and a search finds one that is.
typedef struct {
    const char *parameters, *score;
    int input_count;
    ndcl_type types[2]; // Of the first input, and of the others.
    bool has_table;
} scoring;

static const scoring few_inputs = {"in T x, in U y, u32 period, in u8 table[:], index i",
                                   "((ulong)x + y + i + at(table, i % len(table)))",
                                   2,
                                   {NDCL_U32, NDCL_U8},
                                   true};

// These leave room for only two axes in a launch.
static const scoring most_inputs = {
    "in T a, in U b, in U c, in U d, in U e, in U f, in U g, in U h, in U j, in U k, in U l, "
    "in U m, in U n, u32 period, index i",
    "((ulong)a + b + c + d + e + f + g + h + j + k + l + m + n + i)",
    13,
    {NDCL_U32, NDCL_U16},
    false};

static const uint8_t table[] = {7, 1, 200};

static const ndcl_kernel *scoring_kernel(const scoring *rule, bool searches)
{
    char declaration[256], text[256];
    snprintf(declaration, sizeof declaration, "out i64 result, %s", rule->parameters);
    if (searches) {
        snprintf(text, sizeof text, "%s %% period == 0", rule->score);
        return search(declaration, text);
    }
    snprintf(text, sizeof text, "if (%s %% period) result = %s;", rule->score, rule->score);
    return reduction(declaration, text, "a + b", "0");
}

// Adds an input to the scores, and returns the argument for it.
static ndcl_array roll_input(ndcl_stream *stream, ndcl_type type, ndcl_shape shape,
                             bool may_be_scalar, specimen *input, int64_t *scores)
{
    *input = one_in(2) ? plain_specimen(stream, type, shape)
                       : roll_specimen(stream, type, shape, MAY_REPEAT);
    const bool is_scalar = may_be_scalar && one_in(8);
    for (int64_t i = 0; i < input->view.count; i++) {
        const int64_t place = is_scalar ? 0 : input->view.place[i];
        scores[i] += (int64_t)integer_bits(load_number(type, input->memory.expected, place));
    }
    return is_scalar ? ndcl_scalar(type, input->memory.expected) : input->view.array;
}

// The element of the result that element `i` goes into.
static int64_t group_of(ndcl_shape shape, const grouping *groups, int64_t i)
{
    int64_t group = 0, stride = 1;
    for (int axis = (int)shape.rank - 1; axis >= 0; i /= shape.length[axis--]) {
        if (lists_axis(groups->axes, axis, shape.rank)) continue;
        group += i % shape.length[axis] * stride;
        stride *= shape.length[axis];
    }
    return group;
}

typedef enum { ADD_UP, FIND_FIRST, FIND_LAST } task;

static void model(const specimen *result, ndcl_shape shape, const grouping *groups,
                  const int64_t *scores, int64_t period, task wanted)
{
    int64_t *expected = result->memory.expected;
    int64_t *seen = allocate_items(result->view.count, sizeof *seen);
    for (int64_t group = 0; group < result->view.count; group++)
        expected[result->view.place[group]] = wanted == ADD_UP ? 0 : -1;
    for (int64_t i = 0, count = shape_count(shape); i < count; i++) {
        const int64_t group = group_of(shape, groups, i), index = seen[group]++;
        int64_t *answer = &expected[result->view.place[group]];
        if (wanted == ADD_UP)
            *answer += scores[i] % period ? scores[i] : 0;
        else if (scores[i] % period == 0 && (wanted == FIND_LAST || *answer < 0))
            *answer = index;
    }
    free(seen);
}

static void check_scores(ndcl_stream *stream, const scoring *rule, ndcl_shape shape, task wanted)
{
    const grouping groups = roll_grouping(shape);
    const int64_t count = shape_count(shape), period = roll(2, 2 + groups.size);
    int64_t *scores = allocate_items(count, sizeof *scores);
    for (int64_t i = 0; i < count; i++)
        scores[i] = i + (rule->has_table ? table[i % LENGTH_OF(table)] : 0);

    specimen all[NDCL_MAX_PARAMETERS] = {roll_specimen(stream, NDCL_I64, groups.result, WRITABLE)};
    ndcl_array arguments[NDCL_MAX_PARAMETERS] = {all[0].view.array};
    int given = 1;
    for (; given <= rule->input_count; given++)
        arguments[given] =
            roll_input(stream, rule->types[given > 1], shape, given > 1, &all[given], scores);
    arguments[given++] = ndcl_integer(period);
    if (rule->has_table)
        arguments[given++] = ndcl_host(table, NDCL_U8, NDCL_SHAPE(LENGTH_OF(table)));

    const ndcl_kernel *kernel = scoring_kernel(rule, wanted != ADD_UP);
    const ndcl_reduce_options adding = {sizeof adding, .keep_axes = groups.keeps_axes};
    const ndcl_find_options finding = {sizeof finding, groups.keeps_axes, wanted == FIND_LAST};
    expect_ok(wanted == ADD_UP
                  ? ndcl_call_reduction(stream, kernel, given, arguments, groups.axes, &adding)
                  : ndcl_call_search(stream, kernel, given, arguments, groups.axes, &finding));

    model(&all[0], shape, &groups, scores, period, wanted);
    expect_contents(&all[0].memory, SAME_BITS);
    for (int n = 0; n <= rule->input_count; n++)
        free_specimen(&all[n]);
    free(scores);
}

SAMPLE_TEST(a_reduction_pairs_elements_by_index_through_any_views)
{
    for (EACH_VARIANT(variant)) {
        for (int i = 0; i < case_count(150) && is_tested(variant, ON_BOTH | IN_SAMPLE); i++) {
            begin_case((int)variant * 1000 + i);
            check_scores(variant_stream(variant), &few_inputs, roll_shape(), ADD_UP);
        }
    }
}

SAMPLE_TEST(a_search_finds_the_first_or_last_match_through_any_views)
{
    for (EACH_VARIANT(variant)) {
        for (int i = 0; i < case_count(150) && is_tested(variant, ON_CPU | IN_SAMPLE); i++) {
            begin_case((int)variant * 1000 + i);
            check_scores(variant_stream(variant), &few_inputs, roll_shape(),
                         i % 2 ? FIND_FIRST : FIND_LAST);
        }
    }
}

TEST(the_channels_of_pixels_are_reduced_and_searched)
{
    for (int i = 0; i < case_count(120); i++) {
        begin_case(i);
        const ndcl_shape shape = NDCL_SHAPE(roll(1, 700), roll(2, 4));
        check_scores(variant_stream(CPU_KERNELS), &few_inputs, shape, (task)(i % 3));
    }
}

TEST(the_most_arguments_may_each_have_a_layout_of_their_own)
{
    for (EACH_VARIANT(variant)) {
        for (int i = 0; i < case_count(45) && is_tested(variant, ON_CPU); i++) {
            begin_case(i);
            const ndcl_shape shape = NDCL_SHAPE(roll(1, 3), 2, roll(1, 12), 3, roll(1, 30));
            const task wanted = testing_in_full() ? (task)(i % 3) : ADD_UP;
            check_scores(variant_stream(variant), &most_inputs, shape, wanted);
        }
    }
}

TEST(a_search_goes_in_passes_and_stops_soon_after_its_match)
{
    enum { ROWS = 8400, COLUMNS = 4096, PERIOD = 1 << 30 };
    need_elements((int64_t)ROWS * COLUMNS);
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    const ndcl_kernel *kernel = scoring_kernel(&few_inputs, true);
    ndcl_array x = array_filled(s, NDCL_U32, NDCL_SHAPE(ROWS, 1), 0), found;
    ndcl_array y = array_filled(s, NDCL_U8, NDCL_SHAPE(COLUMNS), 1);
    const ndcl_array period = ndcl_integer(PERIOD);
    const ndcl_array none = ndcl_host((uint8_t[]){0}, NDCL_U8, NDCL_SHAPE(1));

    // The match lies past the first pass, and only one row of x makes it.
    const uint32_t row = 3000, index = row * COLUMNS + 77, missing = PERIOD - index - 1;
    expect_ok(ndcl_upload(s, ndcl_select(x, 0, row), ndcl_host(&missing, NDCL_U32, NDCL_SHAPE(1))));
    expect_ok(ndcl_call_search(s, kernel, NDCL_ARGS(ndcl_new(&found), x, y, period, none),
                               NDCL_ALL_AXES, NULL));
    expect_values(s, found, VALUES(index));

    // To read all 2^42 elements would take hours. The last scores 2^42, so it matches.
    const ndcl_array endless = ndcl_broadcast(y, NDCL_SHAPE(PERIOD, COLUMNS));
    const ndcl_find_options last = {sizeof last, .last = 1};
    expect_ok(ndcl_call_search(s, kernel,
                               NDCL_ARGS(found, ndcl_select(x, 0, 0), endless, period, none),
                               NDCL_ALL_AXES, &last));
    expect_values(s, found, VALUES((double)PERIOD * COLUMNS - 1));
    expect_ok(ndcl_release(&x));
    expect_ok(ndcl_release(&y));
    expect_ok(ndcl_release(&found));
}

static const ndcl_kernel *dot(void)
{
    return reduction("dot(out T total, in T x, in T y)", "total = x * y;", "a + b", "0");
}

TEST(a_dot_product_broadcasts_and_may_overwrite_an_input)
{
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    ndcl_array m = array_counting(s, NDCL_F32, NDCL_SHAPE(2, 2), 1);
    ndcl_array v = array_of(s, NDCL_F32, NDCL_SHAPE(2), VALUES(1, 10));
    expect_ok(ndcl_call_reduction(s, dot(), NDCL_ARGS(v, m, v), NDCL_AXES(-1), NULL));
    expect_values(s, v, VALUES(21, 43));
    expect_ok(ndcl_release(&m));
    expect_ok(ndcl_release(&v));
}

// One running total in f32 would stop growing at 2^24.
TEST(a_long_dot_product_stays_accurate)
{
    enum { COUNT = 1 << 25 };
    need_elements(COUNT);
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    ndcl_array one = array_filled(s, NDCL_F32, NDCL_SHAPE(1), 1), total;
    const ndcl_array ones = ndcl_broadcast(one, NDCL_SHAPE(COUNT));
    expect_ok(ndcl_call_reduction(s, dot(), NDCL_ARGS(ndcl_new(&total), ones, ndcl_real(0.1)),
                                  NDCL_ALL_AXES, NULL));
    float found = 0;
    expect_ok(ndcl_download(s, ndcl_host(&found, NDCL_F32, NDCL_RANK_0), total));
    assert_true(fabs(found / (0.1 * COUNT) - 1) < 1e-5);
    expect_ok(ndcl_release(&one));
    expect_ok(ndcl_release(&total));
}

// The names in this preamble and declaration are all ones that the skeleton uses too.
static void check_every_feature(ndcl_stream *s)
{
    const ndcl_kernel *kernel;
    const ndcl_kernel_options options = {
        sizeof options, .check_bounds = 1,
        .preamble = "typedef T state;\nstate combine(state p, state q) { return max(p, q); }"};
    expect_ok(ndcl_define_reduction(
        &kernel, "out T result, in T pixel[..., :], in bool input, index[0] lane, i32 third",
        "if (!input) return;\nresult = at(pixel, third) - 100 * lane;", "combine(a, b)", "T_LOWEST",
        &options));
    ndcl_array pixels = array_counting(s, NDCL_F16, NDCL_SHAPE(2, 3, 2), 0), best;
    ndcl_array mask = array_of(s, NDCL_BOOL, NDCL_SHAPE(2, 3), VALUES(1, 0, 0, 1, 1, 0));
    expect_ok(ndcl_call_reduction(
        s, kernel, NDCL_ARGS(ndcl_new(&best), pixels, mask, ndcl_integer(1)), NDCL_AXES(0), NULL));
    assert_int_equal(best.type, NDCL_F16);
    expect_values(s, best, VALUES(1, -91, -INFINITY));
    expect_error(
        ndcl_call_reduction(s, kernel, NDCL_ARGS(best, pixels, mask, ndcl_integer(2)), NDCL_AXES(0),
                            NULL),
        NDCL_ERROR_SHAPE,
        "index 2 is out of bounds for axis 2 of argument 2 (pixel), which has shape (2, 3, 2)");
    expect_ok(ndcl_release(&pixels));
    expect_ok(ndcl_release(&mask));
    expect_ok(ndcl_release(&best));
}

TEST(a_reduction_has_whole_axes_an_identity_helpers_and_names_of_its_own)
{
    for (EACH_VARIANT(variant)) {
        if (is_tested(variant, ON_CPU)) check_every_feature(variant_stream(variant));
    }
}

TEST(a_wrong_call_names_its_cause_and_changes_nothing)
{
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    ndcl_array x = array_counting(s, NDCL_F32, NDCL_SHAPE(2, 3), 0), total = {0};
    const ndcl_array row = ndcl_select(x, 0, 0), fresh = ndcl_new(&total);
    expect_error(ndcl_call_reduction(s, dot(), NDCL_ARGS(row, x, x), NDCL_AXES(1), NULL),
                 NDCL_ERROR_SHAPE,
                 "dot: argument 1 (total) has shape (3,), but the result has shape (2,)");
    expect_error(ndcl_call_reduction(s, dot(), NDCL_ARGS(fresh, row, x), NDCL_AXES(2), NULL),
                 NDCL_ERROR_AXIS, "axis 2 is out of range for shape (2, 3)");
    const ndcl_reduce_options typed = {sizeof typed, .type = NDCL_F64};
    expect_error(ndcl_call_reduction(s, dot(), NDCL_ARGS(fresh, x, x), NDCL_ALL_AXES, &typed),
                 NDCL_ERROR_ARGUMENT, "options.type is only for the built-in reductions");
    expect_error(ndcl_call(s, dot(), NDCL_ARGS(fresh, x, x)), NDCL_ERROR_ARGUMENT,
                 "dot: this kernel is run by ndcl_call_reduction");
    expect_error(ndcl_call_reduction(s, reduction("out T t, in T x", "t = x;", "a + x", "0"),
                                     NDCL_ARGS(fresh, x), NDCL_ALL_AXES, NULL),
                 NDCL_ERROR_COMPILE, "combine, line 1:\n    a + x\n        ^\n");
    assert_int_equal(total.kind, NDCL_KIND_UNSET);
    expect_values(s, x, VALUES(0, 1, 2, 3, 4, 5));
    expect_ok(ndcl_release(&x));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reduction_pairs_elements_by_index_through_any_views),
        cmocka_unit_test(a_search_finds_the_first_or_last_match_through_any_views),
        cmocka_unit_test(the_channels_of_pixels_are_reduced_and_searched),
        cmocka_unit_test(the_most_arguments_may_each_have_a_layout_of_their_own),
        cmocka_unit_test(a_search_goes_in_passes_and_stops_soon_after_its_match),
        cmocka_unit_test(a_dot_product_broadcasts_and_may_overwrite_an_input),
        cmocka_unit_test(a_long_dot_product_stays_accurate),
        cmocka_unit_test(a_reduction_has_whole_axes_an_identity_helpers_and_names_of_its_own),
        cmocka_unit_test(a_wrong_call_names_its_cause_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
