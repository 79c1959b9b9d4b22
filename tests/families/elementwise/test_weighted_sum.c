#include "support/arrays/literals.h"
#include "support/devices/variants.h"
#include "support/dice.h"
#include "support/harness.h"

#include <ndcl_math.h>
#include <stdlib.h>

enum { MOST_TERMS = 150, LENGTH = 70, TERMS_PER_LAUNCH = 7 };

// Term n is row n of an array that counts, and everything stays exact in f32.
static void check_sum(kernel_variant variant, ndcl_type type, int count, bool is_stacked)
{
    clear_story();
    tell("%d terms of %s", count, ndcl_type_name(type));
    ndcl_stream *s = variant_stream(variant);
    ndcl_array stack = array_counting(s, type, NDCL_SHAPE(count, LENGTH), 0), sum = {0};
    ndcl_array *terms = allocate_items(count, sizeof *terms);
    int8_t weights[MOST_TERMS];
    double right[LENGTH] = {0};
    for (int n = 0; n < count; n++) {
        terms[n] = ndcl_select(stack, 0, n);
        weights[n] = (int8_t)roll(-9, 9);
        for (int i = 0; i < LENGTH; i++)
            right[i] += weights[n] * (n * LENGTH + i);
    }

    const ndcl_array host = ndcl_host(weights, NDCL_I8, NDCL_SHAPE(count));
    const uint64_t launches = count_launches(variant);
    expect_ok(is_stacked ? ndcl_weighted_sum_stacked(s, ndcl_new(&sum), stack, host)
                         : ndcl_weighted_sum(s, ndcl_new(&sum), count, terms, host));
    assert_int_equal(count_launches(variant) - launches,
                     is_stacked ? 1 : (count + TERMS_PER_LAUNCH - 1) / TERMS_PER_LAUNCH);
    assert_int_equal(sum.type, type);
    expect_values(s, sum, (value_list){LENGTH, right});

    // The last term is the one most exposed to an early write.
    const ndcl_array over = count ? ndcl_flip(terms[count - 1], NDCL_ALL_AXES) : sum;
    expect_ok(is_stacked ? ndcl_weighted_sum_stacked(s, over, stack, host)
                         : ndcl_weighted_sum(s, over, count, terms, host));
    expect_values(s, over, (value_list){LENGTH, right});
    expect_ok(ndcl_release(&sum));
    expect_ok(ndcl_release(&stack));
    free(terms);
}

static void check_counts(kernel_variant variant, ndcl_type type)
{
    static const int counts[] = {1, 2, 7, 8, 14, 23, MOST_TERMS};
    check_sum(variant, type, 0, true);
    for (int i = 0; i < 2 * LENGTH_OF(counts); i++)
        check_sum(variant, type, counts[i / 2], i % 2);
}

TEST(any_number_of_terms_is_summed_in_few_launches)
{
    begin_case(0);
    check_counts(NATIVE_KERNELS, NDCL_F32);
    for (EACH_VARIANT(variant)) {
        if (!is_tested(variant, 0)) continue;
        check_counts(variant, NDCL_I32);
        check_counts(variant, NDCL_C64);
    }
}

TEST(terms_are_promoted_and_broadcast_while_weights_are_weak)
{
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    const ndcl_array column = array_of(s, NDCL_U8, NDCL_SHAPE(2, 1), VALUES(1, 3));
    const ndcl_array row = array_of(s, NDCL_F32, NDCL_SHAPE(2), VALUES(10, 20));
    const ndcl_array weights = ndcl_host((double[]){2, 0.5}, NDCL_F64, NDCL_SHAPE(2));
    ndcl_array sum = {0};
    expect_ok(ndcl_weighted_sum(s, ndcl_new(&sum), NDCL_ARGS(column, row),
                                ndcl_flip(weights, NDCL_ALL_AXES)));
    assert_int_equal(sum.type, NDCL_F32);
    expect_values(s, sum, VALUES(20.5, 40.5, 21.5, 41.5));
}

TEST(a_wrong_sum_is_named_and_changes_nothing)
{
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    const ndcl_array x = array_of(s, NDCL_F32, NDCL_SHAPE(3), VALUES(1, 2, 3));
    const ndcl_array two = ndcl_host((double[]){1, 1}, NDCL_F64, NDCL_SHAPE(2));
    expect_error(ndcl_weighted_sum(s, x, 0, &x, two), NDCL_ERROR_ARGUMENT, "count is 0");
    expect_error(ndcl_weighted_sum(s, x, NDCL_ARGS(x), two), NDCL_ERROR_SHAPE,
                 "weights has shape (2,)");
    expect_error(ndcl_weighted_sum(s, x, NDCL_ARGS(x, ndcl_slice(x, 0, 0, 2, 1)), two),
                 NDCL_ERROR_SHAPE, "terms[1]");
    expect_error(ndcl_weighted_sum_stacked(s, x, x, x), NDCL_ERROR_ARGUMENT, "weights");
    expect_error(ndcl_weighted_sum_stacked(s, x, ndcl_select(x, 0, 0), two), NDCL_ERROR_SHAPE,
                 "no axis");
    const ndcl_array late = ndcl_host((double[9]){5, [8] = 1e300}, NDCL_F64, NDCL_SHAPE(9));
    expect_error(ndcl_weighted_sum(s, x, NDCL_ARGS(x, x, x, x, x, x, x, x, x), late),
                 NDCL_ERROR_TYPE, "a weight is 1e+300");
    expect_values(s, x, VALUES(1, 2, 3));
}

TEST(a_term_may_be_on_the_host)
{
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    const ndcl_array x = array_of(s, NDCL_F32, NDCL_SHAPE(2), VALUES(10, 20));
    const ndcl_array host = ndcl_host((float[]){2, 3}, NDCL_F32, NDCL_SHAPE(2));
    expect_ok(ndcl_weighted_sum(s, x, NDCL_ARGS(host, x), host));
    expect_values(s, x, VALUES(34, 66));
    expect_ok(ndcl_weighted_sum_stacked(s, x, ndcl_broadcast(host, NDCL_SHAPE(2, 2)), host));
    expect_values(s, x, VALUES(10, 15));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_number_of_terms_is_summed_in_few_launches),
        cmocka_unit_test(terms_are_promoted_and_broadcast_while_weights_are_weak),
        cmocka_unit_test(a_wrong_sum_is_named_and_changes_nothing),
        cmocka_unit_test(a_term_may_be_on_the_host),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
