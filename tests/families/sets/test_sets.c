#include "support/arrays/guarded.h"
#include "support/arrays/literals.h"
#include "support/arrays/numbers.h"
#include "support/devices/variants.h"
#include "support/dice.h"
#include "support/harness.h"

#include <math.h>
#include <ndcl_math.h>
#include <ndcl_sort.h>
#include <stdlib.h>
#include <string.h>

enum { CASES = 60 };

static const int searched_on[LAST_TESTED_TYPE + 1] = {[NDCL_F32] = ON_BOTH | IN_SAMPLE,
                                                      [NDCL_I32] = ON_CPU,
                                                      [NDCL_U64] = ON_CPU,
                                                      [NDCL_C64] = ON_CPU};

// These sort first.
static const int sorted_on[LAST_TESTED_TYPE + 1] = {[NDCL_F32] = ON_BOTH, [NDCL_I32] = ON_CPU};

static void for_each_case(const int *variants, void (*check)(ndcl_stream *stream, ndcl_type type))
{
    int seed = 0;
    for (ndcl_type type = FIRST_TESTED_TYPE; type <= LAST_TESTED_TYPE; type++) {
        for (EACH_VARIANT(variant), seed += CASES) {
            for (int i = 0; is_tested(variant, variants[type]) && i < case_count(CASES); i++) {
                begin_case(seed + i);
                check(variant_stream(variant), type);
            }
        }
    }
}

static long double roll_part(int64_t spread, bool with_nan)
{
    static const long double rare[] = {0.0, -0.0, INFINITY, -INFINITY, NAN, -NAN};
    return one_in(16) ? rare[roll(0, with_nan ? 5 : 3)] : (long double)roll(-spread, spread);
}

// An infinity becomes an integer type's limit.
static void roll_elements(const specimen *sample, int64_t spread)
{
    const bool with_nan = one_in(2);
    for (int64_t i = 0; i < sample->view.count; i++)
        store_number(sample->memory.type, sample->memory.expected, sample->view.place[i],
                     (number){roll_part(spread, with_nan), roll_part(1, with_nan), false});
    write_expected(&sample->memory);
}

static int64_t roll_spread(void)
{
    return INT64_C(1) << roll(0, 20);
}

typedef struct {
    number value;
    int64_t origin;
} entry;

static number element_of(const specimen *sample, int64_t index)
{
    return load_number(sample->memory.type, sample->memory.expected, sample->view.place[index]);
}

static int nan_class(number x)
{
    return 2 * !!isnan(x.real) + !!isnan(x.imaginary);
}

// NumPy's order.
static int compare(number a, number b)
{
    if (nan_class(a) != nan_class(b)) return nan_class(a) - nan_class(b);
    const int by_real = (a.real > b.real) - (a.real < b.real);
    return by_real ? by_real : (a.imaginary > b.imaginary) - (a.imaginary < b.imaginary);
}

static int compare_entries(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    const int order = compare(a->value, b->value);
    return order ? order : (a->origin > b->origin) - (a->origin < b->origin);
}

static entry *sort_entries(const specimen *sample)
{
    entry *entries = allocate_items(sample->view.count, sizeof *entries);
    for (int64_t i = 0; i < sample->view.count; i++)
        entries[i] = (entry){element_of(sample, i), i};
    qsort(entries, (size_t)sample->view.count, sizeof *entries, compare_entries);
    return entries;
}

static int64_t count_below(const entry *sorted, int64_t count, number value, bool or_equal)
{
    int64_t low = 0, high = count;
    while (low < high) {
        const int64_t middle = (low + high) / 2;
        if (compare(sorted[middle].value, value) < or_equal)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static ndcl_stream *mostly(ndcl_stream *stream)
{
    return one_in(8) ? NULL : stream;
}

static void check_search(ndcl_stream *stream, ndcl_type type)
{
    // A tree gains a level at each power of its number of children.
    static const int64_t edges[] = {1, 5, 25, 125, 625, 3125, 15625};
    const int64_t spread = roll_spread();
    const int64_t length =
        one_in(2) ? edges[roll(0, LENGTH_OF(edges) - 1)] + roll(-1, 1) : roll(0, 1 << roll(1, 16));
    specimen table = any_specimen(mostly(stream), type, NDCL_SHAPE(length), WRITABLE);
    roll_elements(&table, spread);
    entry *sorted = sort_entries(&table);
    for (int64_t i = 0; i < length; i++)
        store_number(type, table.memory.expected, table.view.place[i], sorted[i].value);
    write_expected(&table.memory);

    const ndcl_shape shape = roll_shape();
    specimen values = any_specimen(mostly(stream), type, shape, MAY_REPEAT);
    specimen places = any_specimen(stream, NDCL_I64, shape, WRITABLE);
    roll_elements(&values, spread);
    const ndcl_searchsorted_options options = {sizeof options, .right = one_in(2)};
    tell(" %s in %d", options.right ? "right" : "left", (int)length);
    expect_ok(ndcl_searchsorted(stream, places.view.array, table.view.array, values.view.array,
                                &options));

    int64_t *expected = places.memory.expected;
    for (int64_t i = 0; i < values.view.count; i++)
        expected[places.view.place[i]] =
            count_below(sorted, length, element_of(&values, i), options.right);
    expect_contents(&places.memory, SAME_BITS);
    free(sorted);
    free_specimen(&table);
    free_specimen(&values);
    free_specimen(&places);
}

SAMPLE_TEST(any_view_finds_its_places_in_any_sorted_view)
{
    for_each_case(searched_on, check_search);
}

static void check_membership(ndcl_stream *stream, ndcl_type type)
{
    const int64_t spread = roll_spread();
    const ndcl_shape shape = roll_shape();
    specimen members = any_specimen(mostly(stream), type,
                                    one_in(4) ? roll_shape() : NDCL_SHAPE(roll(0, 40)), MAY_REPEAT);
    specimen source = any_specimen(mostly(stream), type, shape, MAY_REPEAT);
    specimen result = any_specimen(stream, NDCL_BOOL, shape, WRITABLE);
    roll_elements(&members, spread);
    roll_elements(&source, spread);
    expect_ok(ndcl_isin(stream, result.view.array, source.view.array, members.view.array));

    entry *sorted = sort_entries(&members);
    bool *expected = result.memory.expected;
    for (int64_t i = 0; i < source.view.count; i++) {
        const number value = element_of(&source, i);
        const int64_t place = count_below(sorted, members.view.count, value, false);
        expected[result.view.place[i]] = place < members.view.count && !nan_class(value) &&
                                         compare(sorted[place].value, value) == 0;
    }
    expect_contents(&result.memory, SAME_BITS);
    expect_contents(&members.memory, SAME_BITS);
    free(sorted);
    free_specimen(&members);
    free_specimen(&source);
    free_specimen(&result);
}

TEST(any_view_is_tested_against_any_members)
{
    for_each_case(sorted_on, check_membership);
}

// Releases the array too, if it was asked for.
static void expect_result(ndcl_stream *stream, ndcl_array *result, ndcl_type type, ndcl_shape shape,
                          void *expected)
{
    if (result) {
        assert_int_equal(result->type, type);
        expect_shape(*result, shape);
        void *found = allocate_items(shape_count(shape), ndcl_type_size(type));
        expect_ok(ndcl_download(stream, ndcl_host(found, type, shape), *result));
        if (memcmp(found, expected, (size_t)shape_count(shape) * ndcl_type_size(type)) != 0)
            fail_case("a result of %s is wrong", ndcl_type_name(type));
        free(found);
        expect_ok(ndcl_release(result));
    }
    free(expected);
}

static void check_unique(ndcl_stream *stream, ndcl_type type)
{
    const ndcl_shape shape = roll_shape();
    specimen source = any_specimen(mostly(stream), type, shape, MAY_REPEAT);
    roll_elements(&source, roll_spread());
    ndcl_array made[4] = {{0}};
    const ndcl_unique_options options = {sizeof options, one_in(2) ? &made[1] : NULL,
                                         one_in(2) ? &made[2] : NULL, one_in(2) ? &made[3] : NULL,
                                         .distinct_nans = one_in(3)};
    expect_ok(ndcl_unique(stream, &made[0], source.view.array, &options));

    const int64_t length = source.view.count;
    const size_t width = ndcl_type_size(type);
    entry *sorted = sort_entries(&source);
    char *values = allocate_items(length, width);
    int64_t *counts = allocate_items(length, sizeof *counts), count = 0;
    int64_t *firsts = allocate_items(length, sizeof *firsts);
    int64_t *inverse = allocate_items(length, sizeof *inverse);
    for (int64_t i = 0; i < length; i++) {
        const entry next = sorted[i];
        if (i == 0 || (nan_class(sorted[i - 1].value) ? options.distinct_nans
                                                      : compare(sorted[i - 1].value, next.value))) {
            memcpy(values + (size_t)count * width,
                   (char *)source.memory.expected + (size_t)source.view.place[next.origin] * width,
                   width);
            firsts[count++] = next.origin;
        }
        counts[count - 1]++;
        inverse[next.origin] = count - 1;
    }
    expect_result(stream, &made[0], type, NDCL_SHAPE(count), values);
    expect_result(stream, options.counts, NDCL_I64, NDCL_SHAPE(count), counts);
    expect_result(stream, options.first_indices, NDCL_I64, NDCL_SHAPE(count), firsts);
    expect_result(stream, options.inverse, NDCL_I64, shape, inverse);
    expect_contents(&source.memory, SAME_BITS);
    free(sorted);
    free_specimen(&source);
}

TEST(any_view_gives_its_distinct_elements)
{
    for_each_case(sorted_on, check_unique);
}

#define HOST(type, c_type, ...)                                                                    \
    ndcl_host((c_type[]){__VA_ARGS__}, type, NDCL_SHAPE(LENGTH_OF(((c_type[]){__VA_ARGS__}))))

static void expect_places(ndcl_array sorted, ndcl_array values, value_list left, value_list right)
{
    ndcl_stream *s = variant_stream(CPU_KERNELS);
    const ndcl_searchsorted_options options = {sizeof options, .right = 1};
    ndcl_array places = {0};
    expect_ok(ndcl_searchsorted(s, ndcl_new(&places), sorted, values, NULL));
    expect_values(s, places, left);
    expect_ok(ndcl_searchsorted(s, places, sorted, values, &options));
    expect_values(s, places, right);
    expect_ok(ndcl_release(&places));
}

TEST(mixed_types_meet_in_one_that_holds_both)
{
    expect_places(HOST(NDCL_I16, int16_t, -1, 2, 3), HOST(NDCL_F32, float, -1.5F, 2, 2.5F, NAN),
                  VALUES(0, 1, 2, 3), VALUES(0, 2, 2, 3));
}

TEST(signed_and_unsigned_integers_of_64_bits_are_compared_exactly)
{
    const ndcl_array with_sign = HOST(NDCL_I64, int64_t, INT64_MIN, -1, INT64_MAX - 1, INT64_MAX);
    const ndcl_array without =
        HOST(NDCL_U64, uint64_t, 0, INT64_MAX, UINT64_C(1) << 63, UINT64_MAX);
    expect_places(with_sign, without, VALUES(2, 3, 4, 4), VALUES(2, 4, 4, 4));
    expect_places(without, with_sign, VALUES(0, 0, 1, 1), VALUES(0, 0, 1, 2));
    if (!testing_in_full()) return;

    ndcl_stream *s = variant_stream(CPU_KERNELS);
    ndcl_array found = {0};
    expect_ok(ndcl_isin(s, ndcl_new(&found), with_sign, without));
    expect_values(s, found, VALUES(0, 0, 0, 1));
    expect_ok(ndcl_isin(s, found, without, with_sign));
    expect_values(s, found, VALUES(0, 1, 0, 0));
    expect_ok(ndcl_release(&found));
}

TEST(a_scalar_is_compared_as_it_is_whatever_the_table_holds)
{
    const ndcl_array whole = HOST(NDCL_I32, int32_t, INT32_MIN, -3, 2, INT32_MAX);
    expect_places(whole, ndcl_integer(2), VALUES(2), VALUES(3));
    expect_places(whole, ndcl_real(-2.5), VALUES(2), VALUES(2));
    expect_places(whole, ndcl_real(-3.5), VALUES(1), VALUES(1));
    expect_places(whole, ndcl_real(INT32_MIN - 0.5), VALUES(0), VALUES(0));
    expect_places(whole, ndcl_real(-INFINITY), VALUES(0), VALUES(0));
    expect_places(whole, ndcl_integer(INT64_C(1) << 40), VALUES(4), VALUES(4));
    expect_places(whole, ndcl_real(NAN), VALUES(4), VALUES(4));

    // As floats, 0.1 is rounded up and 0.7 down.
    const ndcl_array reals = HOST(NDCL_F32, float, 0, 0.1F, 0.7F, INFINITY, NAN);
    expect_places(reals, ndcl_real(0.1), VALUES(1), VALUES(1));
    expect_places(reals, ndcl_real(0.7), VALUES(3), VALUES(3));
    expect_places(reals, ndcl_real(1e300), VALUES(3), VALUES(3));
    expect_places(reals, ndcl_real(-0.0), VALUES(0), VALUES(1));
    expect_places(reals, ndcl_real(NAN), VALUES(4), VALUES(5));
}

TEST(the_destination_may_overlap_the_table_and_the_values)
{
    ndcl_stream *s = variant_stream(CPU_KERNELS);
    ndcl_array a = array_counting(s, NDCL_I64, NDCL_SHAPE(20), 100);
    expect_ok(ndcl_searchsorted(s, a, a, ndcl_flip(a, NDCL_AXES(0)), NULL));
    expect_values(s, ndcl_slice(a, 0, 1, 20, 6), VALUES(18, 12, 6, 0));
    expect_ok(ndcl_release(&a));
}

TEST(a_table_out_of_order_still_gives_places_within_it)
{
    enum { COUNT = 3000 };
    for (kernel_variant variant = GPU_KERNELS; variant <= CPU_KERNELS; variant++) {
        begin_case((int)variant);
        ndcl_stream *s = variant_stream(variant);
        specimen noise = plain_specimen(s, NDCL_F32, NDCL_SHAPE(COUNT));
        int64_t found[COUNT] = {0};
        ndcl_array places = {0};
        expect_ok(
            ndcl_searchsorted(s, ndcl_new(&places), noise.view.array, noise.view.array, NULL));
        expect_ok(ndcl_download(s, ndcl_host(found, NDCL_I64, NDCL_SHAPE(COUNT)), places));
        for (int i = 0; i < COUNT; i++)
            assert_in_range(found[i], 0, COUNT);
        expect_ok(ndcl_release(&places));
        free_specimen(&noise);
    }
}

TEST(arrays_may_have_more_elements_than_32_bits_count)
{
    const int64_t length = (INT64_C(1) << 31) + 1000;
    if (!testing_in_full()) skip();
    need_elements(length);
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    if (variant_info(NATIVE_KERNELS).max_allocation < 2 * (uint64_t)length) skip();
    ndcl_array a = {0}, distinct = {0}, counts = {0}, found = {0};
    const ndcl_array last = HOST(NDCL_U8, uint8_t, 1, 5, 5);
    expect_ok(ndcl_zeros(s, &a, NDCL_U8, NDCL_SHAPE(length)));
    expect_ok(ndcl_upload(s, ndcl_slice(a, 0, -3, NDCL_OMIT, 1), last));

    const ndcl_unique_options options = {sizeof options, .counts = &counts};
    expect_ok(ndcl_unique(s, &distinct, ndcl_flip(a, NDCL_AXES(0)), &options));
    expect_values(s, distinct, VALUES(0, 1, 5));
    expect_values(s, counts, VALUES(0x1p31 + 997, 1, 2));
    expect_ok(ndcl_searchsorted(s, counts, a, distinct, NULL));
    expect_values(s, counts, VALUES(0, 0x1p31 + 997, 0x1p31 + 998));
    expect_ok(ndcl_isin(s, ndcl_new(&found), a, ndcl_slice(distinct, 0, 0, 3, 2)));
    expect_values(s, ndcl_slice(found, 0, -4, NDCL_OMIT, 1), VALUES(1, 0, 1, 1));
    expect_ok(ndcl_release(&a) || ndcl_release(&distinct) || ndcl_release(&counts) ||
              ndcl_release(&found));
}

TEST(wrong_arguments_are_refused_by_name)
{
    ndcl_stream *s = variant_stream(CPU_KERNELS);
    ndcl_array a = array_counting(s, NDCL_F32, NDCL_SHAPE(2, 3), 1), result = {0};
    const ndcl_array row = ndcl_select(a, 0, 0);
    const ndcl_unique_options twice = {sizeof twice, .inverse = &result};
    const ndcl_searchsorted_options newer = {sizeof newer, .reserved = 1};
    expect_error(ndcl_searchsorted(s, ndcl_new(&result), a, row, NULL), NDCL_ERROR_SHAPE,
                 "sorted has shape (2, 3), but must have one axis");
    expect_error(ndcl_searchsorted(s, ndcl_new(&result), row, a, &newer), NDCL_ERROR_UNSUPPORTED,
                 "options sets a field");
    expect_error(ndcl_searchsorted(s, ndcl_new_as(&result, NDCL_BOOL), row, a, NULL),
                 NDCL_ERROR_TYPE, "destination is bool, but the result is i64");
    expect_error(ndcl_isin(s, row, a, row), NDCL_ERROR_SHAPE, "destination has shape (3,)");
    expect_error(ndcl_isin(s, ndcl_new(&result), a, result), NDCL_ERROR_ARGUMENT, "members");
    expect_error(ndcl_unique(s, NULL, a, NULL), NDCL_ERROR_ARGUMENT, "result is null");
    expect_error(ndcl_unique(s, &result, a, &twice), NDCL_ERROR_ARGUMENT,
                 "result and options.inverse point to the same array");
    assert_int_equal(result.kind, NDCL_KIND_UNSET);
    expect_values(s, a, VALUES(1, 2, 3, 4, 5, 6));
    expect_ok(ndcl_release(&a));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_view_finds_its_places_in_any_sorted_view),
        cmocka_unit_test(any_view_is_tested_against_any_members),
        cmocka_unit_test(any_view_gives_its_distinct_elements),
        cmocka_unit_test(mixed_types_meet_in_one_that_holds_both),
        cmocka_unit_test(signed_and_unsigned_integers_of_64_bits_are_compared_exactly),
        cmocka_unit_test(a_scalar_is_compared_as_it_is_whatever_the_table_holds),
        cmocka_unit_test(the_destination_may_overlap_the_table_and_the_values),
        cmocka_unit_test(a_table_out_of_order_still_gives_places_within_it),
        cmocka_unit_test(arrays_may_have_more_elements_than_32_bits_count),
        cmocka_unit_test(wrong_arguments_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
