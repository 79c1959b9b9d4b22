#include "support/arrays/guarded.h"
#include "support/arrays/literals.h"
#include "support/arrays/numbers.h"
#include "support/devices/variants.h"
#include "support/dice.h"
#include "support/harness.h"

#include <math.h>
#include <ndcl_index.h>
#include <ndcl_math.h>
#include <stdlib.h>
#include <string.h>

enum { CASES = 120 };

static const int moved_on[LAST_TESTED_TYPE + 1] = {
    [NDCL_F32] = ON_BOTH | IN_SAMPLE, [NDCL_U8] = ON_BOTH, [NDCL_I64] = ON_CPU};

static const int listed_on[LAST_TESTED_TYPE + 1] = {[NDCL_BOOL] = ON_ALL | IN_SAMPLE,
                                                    [NDCL_F32] = ON_BOTH,
                                                    [NDCL_I32] = ON_CPU,
                                                    [NDCL_C64] = ON_CPU};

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

static char *element_of(const specimen *sample, int64_t index)
{
    const int64_t width = (int64_t)ndcl_type_size(sample->memory.type);
    return (char *)sample->memory.expected + sample->view.place[index] * width;
}

static bool is_nonzero(const specimen *sample, int64_t index)
{
    const number value = load_number(sample->memory.type, element_of(sample, index), 0);
    return value.real != 0 || value.imaginary != 0;
}

// Zeroes none of the elements, all, or some, singly or in stretches. A zero has either sign.
static specimen roll_mask(ndcl_stream *stream, ndcl_type type, ndcl_shape shape)
{
    static const int percents[] = {0, 1, 50, 50, 50, 99, 100};
    const int percent = percents[roll(0, LENGTH_OF(percents) - 1)];
    const int64_t stretch = one_in(3) ? roll(2, 5000) : 1;
    tell(" %d%% in stretches of %d", percent, (int)stretch);
    // Other views are copied first, by programs that a quick run would have to compile.
    specimen mask = quick_test() ? plain_specimen(stream, type, shape)
                                 : any_specimen(one_in(8) ? NULL : stream, type, shape, MAY_REPEAT);
    bool is_kept = false;
    for (int64_t i = 0; i < mask.view.count; i++) {
        if (i % stretch == 0) is_kept = roll(0, 99) < percent;
        const number zero = {one_in(2) ? 0.0 : -0.0, one_in(2) ? 0.0 : -0.0, false};
        if (!is_kept || type == NDCL_BOOL)
            store_number(type, element_of(&mask, i), 0, is_kept ? (number){1, 0, true} : zero);
    }
    write_expected(&mask.memory);
    return mask;
}

// An array, a mask for some of its axes, and what that selects.
typedef struct {
    specimen array, mask;
    int axis, spelled_axis;
    ndcl_shape shape;
    int64_t count, *selected; // The row-major index of each element.
} masked;

static masked roll_masked(ndcl_stream *stream, ndcl_type type, view_use use)
{
    const ndcl_shape shape = roll_shape();
    const bool covers_all = one_in(2);
    const int axis = covers_all || shape.rank == 0 ? 0 : roll_axis(shape.rank);
    ndcl_shape covered = {
        .rank = covers_all ? shape.rank : roll(shape.rank == NDCL_MAX_RANK, shape.rank - axis)};
    memcpy(covered.length, shape.length + axis, (size_t)covered.rank * sizeof(int64_t));
    tell(" %d axes from %d", (int)covered.rank, axis);

    masked m = {any_specimen(stream, type, shape, use), roll_mask(stream, NDCL_BOOL, covered), axis,
                one_in(3) ? axis - (int)shape.rank : axis, .shape = {.rank = axis + 1}};
    memcpy(m.shape.length, shape.length, (size_t)axis * sizeof(int64_t));
    for (int64_t i = 0; i < m.mask.view.count; i++)
        m.shape.length[axis] += is_nonzero(&m.mask, i);
    int64_t inner = 1;
    for (int64_t later = axis + covered.rank; later < shape.rank; later++)
        inner *= m.shape.length[m.shape.rank++] = shape.length[later];

    m.selected = allocate_items(m.array.view.count, sizeof *m.selected);
    for (int64_t i = 0; i < m.array.view.count; i++)
        if (is_nonzero(&m.mask, i / inner % m.mask.view.count)) m.selected[m.count++] = i;
    return m;
}

static void finish_masked(masked *m)
{
    expect_contents(&m->array.memory, SAME_BITS);
    free_specimen(&m->array);
    free_specimen(&m->mask);
    free(m->selected);
}

// Releases the array too.
static void *fetch_result(ndcl_stream *stream, ndcl_array *result, ndcl_type type, ndcl_shape shape)
{
    assert_int_equal(result->type, type);
    expect_shape(*result, shape);
    void *elements = allocate_items(shape_count(shape), ndcl_type_size(type));
    expect_ok(ndcl_download(stream, ndcl_host(elements, type, shape), *result));
    expect_ok(ndcl_release(result));
    return elements;
}

static void check_take(ndcl_stream *stream, ndcl_type type)
{
    masked m = roll_masked(stream, type, MAY_REPEAT);
    ndcl_array result = {0};
    expect_ok(
        ndcl_take_mask(stream, &result, m.array.view.array, m.mask.view.array, m.spelled_axis));
    char *found = fetch_result(stream, &result, type, m.shape);
    const size_t width = ndcl_type_size(type);
    for (int64_t i = 0; i < m.count; i++)
        if (memcmp(found + (size_t)i * width, element_of(&m.array, m.selected[i]), width) != 0)
            fail_case("element %d is wrong", (int)i);
    free(found);
    finish_masked(&m);
}

SAMPLE_TEST(any_mask_takes_from_any_view)
{
    for_each_case(moved_on, check_take);
}

static void check_put(ndcl_stream *stream, ndcl_type type)
{
    masked m = roll_masked(stream, type, WRITABLE);
    const bool is_scalar = one_in(3), is_repeated = one_in(2);
    ndcl_shape shape = is_scalar ? (ndcl_shape){0} : m.shape;
    for (int axis = 0; axis < shape.rank; axis++)
        if (is_repeated && one_in(2)) shape.length[axis] = 1;
    specimen values = any_specimen(is_scalar || one_in(8) ? NULL : stream, type, shape, MAY_REPEAT);
    if (is_scalar && type == NDCL_BOOL) *element_of(&values, 0) &= 1;

    ndcl_array given = is_scalar ? ndcl_scalar(type, element_of(&values, 0)) : values.view.array;
    while (given.rank > 0 && given.shape[0] == 1 && one_in(2))
        given = ndcl_select(given, 0, 0);
    expect_ok(ndcl_put_mask(stream, m.array.view.array, m.mask.view.array, given, m.spelled_axis));

    take_step(&values.view, (view_step){STEP_BROADCAST, .shape = m.shape});
    for (int64_t i = 0; i < m.count; i++)
        memcpy(element_of(&m.array, m.selected[i]), element_of(&values, i), ndcl_type_size(type));
    free_specimen(&values);
    finish_masked(&m);
}

TEST(any_mask_puts_a_scalar_or_any_view_into_any_view)
{
    for_each_case(moved_on, check_put);
}

static void check_list(ndcl_stream *stream, ndcl_type type)
{
    const ndcl_shape shape = roll_shape();
    const int64_t rank = shape.rank;
    specimen source = roll_mask(stream, type, shape);
    int64_t count = 0;
    for (int64_t i = 0; i < source.view.count; i++)
        count += is_nonzero(&source, i);

    const bool by_axis = rank > 0 && one_in(2);
    ndcl_array result = {0};
    expect_ok((by_axis ? ndcl_nonzero : ndcl_argwhere)(stream, &result, source.view.array));
    int64_t *found = fetch_result(stream, &result, NDCL_I64,
                                  by_axis ? NDCL_SHAPE(rank, count) : NDCL_SHAPE(count, rank));
    for (int64_t i = 0, next = 0; next < count; i++) {
        if (!is_nonzero(&source, i)) continue;
        for (int64_t axis = rank - 1, rest = i; axis >= 0; rest /= shape.length[axis--])
            if (found[by_axis ? axis * count + next : next * rank + axis] !=
                rest % shape.length[axis])
                fail_case("index %d of element %d is wrong", (int)axis, (int)next);
        next++;
    }
    free(found);
    free_specimen(&source);
}

TEST(any_view_lists_its_nonzero_elements)
{
    for_each_case(listed_on, check_list);
}

TEST(nan_and_the_smallest_float_are_nonzero_and_minus_zero_is_not)
{
    ndcl_stream *s = variant_stream(CPU_KERNELS);
    const float values[] = {0, -0.0F, NAN, 0x1p-149F, -0.0F, -0.0F, 0, -INFINITY};
    ndcl_array real = {0}, pairs = {0}, bits = {0};
    expect_ok(ndcl_nonzero(s, &real, ndcl_host(values, NDCL_F32, NDCL_SHAPE(8))));
    expect_ok(ndcl_nonzero(s, &pairs, ndcl_host(values, NDCL_C64, NDCL_SHAPE(4))));
    expect_ok(ndcl_nonzero(s, &bits, ndcl_host(values, NDCL_I32, NDCL_SHAPE(8))));
    expect_values(s, real, VALUES(2, 3, 7));
    expect_values(s, pairs, VALUES(1, 3));
    expect_values(s, bits, VALUES(1, 2, 3, 4, 5, 7));
    expect_ok(ndcl_release(&real) || ndcl_release(&pairs) || ndcl_release(&bits));
}

TEST(the_mask_and_the_values_may_overlap_the_array)
{
    ndcl_stream *s = variant_stream(CPU_KERNELS);
    ndcl_array mask = array_of(s, NDCL_BOOL, NDCL_SHAPE(5), VALUES(0, 1, 1, 0, 1));
    ndcl_array a = array_counting(s, NDCL_F32, NDCL_SHAPE(5), 1);
    expect_ok(ndcl_put_mask(s, a, mask, ndcl_slice(a, 0, 0, 3, 1), 0));
    expect_values(s, a, VALUES(1, 1, 2, 4, 3));
    expect_ok(ndcl_put_mask(s, ndcl_slice(mask, 0, 1, 5, 1), ndcl_slice(mask, 0, 0, 4, 1),
                            ndcl_integer(1), 0));
    expect_values(s, mask, VALUES(0, 1, 1, 1, 1));
    expect_ok(ndcl_release(&a) || ndcl_release(&mask));
}

TEST(values_are_cast_within_their_kind)
{
    ndcl_stream *s = variant_stream(CPU_KERNELS);
    const ndcl_array mask = ndcl_host((bool[]){1, 0, 1}, NDCL_BOOL, NDCL_SHAPE(3));
    const ndcl_array whole = ndcl_host((int32_t[]){7, -8}, NDCL_I32, NDCL_SHAPE(1, 1, 2));
    ndcl_array a = array_filled(s, NDCL_F32, NDCL_SHAPE(3), 0.5);
    ndcl_array bytes = array_filled(s, NDCL_U8, NDCL_SHAPE(3), 1);
    expect_ok(ndcl_put_mask(s, a, mask, whole, 0));
    expect_values(s, a, VALUES(7, 0.5, -8));
    expect_error(ndcl_put_mask(s, bytes, mask, ndcl_slice(a, 0, 0, 2, 1), 0), NDCL_ERROR_TYPE,
                 "array is u8, but values is f32");
    expect_error(ndcl_put_mask(s, bytes, mask, ndcl_integer(256), 0), NDCL_ERROR_TYPE,
                 "values is 256, which does not fit u8");
    expect_values(s, bytes, VALUES(1));
    expect_ok(ndcl_release(&a) || ndcl_release(&bytes));
}

TEST(a_wrong_mask_or_number_of_values_is_refused_and_changes_nothing)
{
    ndcl_stream *s = variant_stream(CPU_KERNELS);
    const ndcl_array mask = ndcl_host((bool[]){1, 0, 1}, NDCL_BOOL, NDCL_SHAPE(3));
    const ndcl_array values = ndcl_host((float[]){7, 8, 9}, NDCL_F32, NDCL_SHAPE(3));
    ndcl_array a = array_counting(s, NDCL_F32, NDCL_SHAPE(2, 3), 1), result = {0};
    expect_error(ndcl_take_mask(s, &result, a, mask, 0), NDCL_ERROR_SHAPE,
                 "mask has shape (3,), which does not match source's, (2, 3), at axis 0");
    expect_error(ndcl_put_mask(s, a, ndcl_broadcast(mask, NDCL_SHAPE(3, 3)), values, 1),
                 NDCL_ERROR_SHAPE, "mask has shape (3, 3)");
    expect_error(ndcl_take_mask(s, &result, a, mask, 2), NDCL_ERROR_AXIS, "axis 2 is out of range");
    expect_error(ndcl_take_mask(s, &result, a, values, 1), NDCL_ERROR_TYPE,
                 "mask is f32, not bool");
    expect_error(ndcl_take_mask(s, NULL, a, mask, 1), NDCL_ERROR_ARGUMENT, "result is null");
    expect_error(ndcl_put_mask(s, a, mask, values, 1), NDCL_ERROR_SHAPE,
                 "values has shape (3,), but the mask selects shape (2, 2)");
    expect_error(ndcl_put_mask(s, a, mask, ndcl_slice(values, 0, 0, 0, 1), 1), NDCL_ERROR_SHAPE,
                 "values has shape (0,), but");
    expect_error(ndcl_put_mask(s, a, mask, ndcl_reshape(values, NDCL_SHAPE(3, 1)), 1),
                 NDCL_ERROR_SHAPE, "values has shape (3, 1), which does not broadcast");
    expect_error(ndcl_nonzero(s, &result, ndcl_select(values, 0, 0)), NDCL_ERROR_SHAPE, "no axis");

    const ndcl_shape most = NDCL_SHAPE(1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 3);
    expect_error(ndcl_take_mask(s, &result, ndcl_reshape(a, most), ndcl_select(mask, 0, 0), 0),
                 NDCL_ERROR_SHAPE, "would add one");
    assert_int_equal(result.kind, NDCL_KIND_UNSET);
    expect_values(s, a, VALUES(1, 2, 3, 4, 5, 6));
    expect_ok(ndcl_release(&a));
}

// The ranks pass 2^31 too.
TEST(a_mask_may_have_more_elements_than_32_bits_count)
{
    const int64_t length = (INT64_C(1) << 31) + 100003;
    if (!testing_in_full()) skip();
    need_elements(length);
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    if (variant_info(NATIVE_KERNELS).max_allocation < (uint64_t)length) skip();
    ndcl_array mask = {0}, a = {0}, taken = {0}, places = {0};
    expect_ok(ndcl_ones(s, &mask, NDCL_BOOL, NDCL_SHAPE(length)));
    expect_ok(ndcl_zeros(s, &a, NDCL_U8, NDCL_SHAPE(length)));
    const ndcl_array few = ndcl_slice(a, 0, 7, length, (INT64_C(1) << 30) + 1000);
    expect_ok(ndcl_upload(s, few, ndcl_host((uint8_t[]){1, 2, 3}, NDCL_U8, NDCL_SHAPE(3))));
    expect_ok(ndcl_fill(s, ndcl_slice(mask, 0, 0, 5, 1), ndcl_integer(0)));

    expect_ok(ndcl_take_mask(s, &taken, a, mask, 0));
    expect_shape(taken, NDCL_SHAPE(length - 5));
    expect_ok(ndcl_nonzero(s, &places, taken));
    expect_values(s, places, VALUES(2, 0x1p30 + 1002, 0x1p31 + 2002));
    expect_ok(ndcl_release(&places));

    expect_ok(ndcl_put_mask(s, a, mask, ndcl_flip(taken, NDCL_AXES(0)), 0));
    expect_ok(ndcl_argwhere(s, &places, a));
    expect_values(s, places, VALUES(98000, 0x1p30 + 99000, 0x1p31 + 100000));
    expect_values(s, ndcl_slice(a, 0, 98000, length, (INT64_C(1) << 30) + 1000), VALUES(3, 2, 1));
    expect_ok(ndcl_release(&mask) || ndcl_release(&a) || ndcl_release(&taken) ||
              ndcl_release(&places));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_mask_takes_from_any_view),
        cmocka_unit_test(any_mask_puts_a_scalar_or_any_view_into_any_view),
        cmocka_unit_test(any_view_lists_its_nonzero_elements),
        cmocka_unit_test(nan_and_the_smallest_float_are_nonzero_and_minus_zero_is_not),
        cmocka_unit_test(the_mask_and_the_values_may_overlap_the_array),
        cmocka_unit_test(values_are_cast_within_their_kind),
        cmocka_unit_test(a_wrong_mask_or_number_of_values_is_refused_and_changes_nothing),
        cmocka_unit_test(a_mask_may_have_more_elements_than_32_bits_count),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
