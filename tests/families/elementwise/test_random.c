// Random values, against Philox's published vectors and the formulas of docs/elementwise.md.
#include "support/arrays/guarded.h"
#include "support/arrays/literals.h"
#include "support/arrays/numbers.h"
#include "support/devices/variants.h"
#include "support/dice.h"
#include "support/harness.h"

#include <math.h>
#include <ndcl_math.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

// From kat_vectors in D. E. Shaw Research's Random123.
static const struct {
    ndcl_generator state;
    uint32_t words[4];
} published[] = {
    {{0, 0, 0}, {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}},
    {{UINT64_MAX, UINT64_MAX, UINT64_MAX}, {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}},
    {{0x299f31d0a4093822, 0x0370734413198a2e, 0x85a308d3243f6a88},
     {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}},
};

static void model_block(uint32_t x[4], ndcl_generator state)
{
    uint32_t key[2];
    memcpy(key, &state.seed, sizeof key);
    memcpy(x, (uint64_t[]){state.position, state.sequence}, 4 * sizeof *x);
    for (int round = 0; round < 10; round++, key[0] += 0x9E3779B9, key[1] += 0xBB67AE85) {
        const uint64_t p = UINT64_C(0xD2511F53) * x[0], q = UINT64_C(0xCD9E8D57) * x[2];
        x[0] = (uint32_t)(q >> 32) ^ x[1] ^ key[0];
        x[1] = (uint32_t)q;
        x[2] = (uint32_t)(p >> 32) ^ x[3] ^ key[1];
        x[3] = (uint32_t)p;
    }
}

// Word `index` of the generator's stream, as a fraction.
static long double model_word(ndcl_generator state, ndcl_type type, int64_t index)
{
    uint32_t x[4];
    const int64_t first = type == NDCL_F64 ? 2 * index : index;
    state.position += (uint64_t)first / 4;
    model_block(x, state);
    if (type != NDCL_F64) return ldexpl(x[first % 4], -32);
    return ldexpl(x[first % 4], -64) + ldexpl(x[first % 4 + 1], -32);
}

static long double model_uniform(ndcl_generator state, ndcl_type type, int64_t index)
{
    const int digits = type == NDCL_F64 ? 53 : 24;
    return ldexpl(floorl(ldexpl(model_word(state, type, index), digits)), -digits);
}

static ndcl_type widest_float(void)
{
    return variant_info(NATIVE_KERNELS).has_fp64 ? NDCL_F64 : NDCL_F32;
}

TEST(the_published_vectors_come_out)
{
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    for (int i = 0; i < LENGTH_OF(published); i++) {
        uint32_t words[4];
        model_block(words, published[i].state);
        assert_memory_equal(words, published[i].words, sizeof words);

        ndcl_array a = {0};
        ndcl_generator state = published[i].state;
        expect_ok(ndcl_uniform(s, ndcl_new_as(&a, NDCL_F32), NDCL_SHAPE(4), &state, 0, 0x1p24));
        expect_values(s, a, VALUES(words[0] >> 8, words[1] >> 8, words[2] >> 8, words[3] >> 8));
        assert_true(state.position == published[i].state.position + 1);
    }
}

static void check_uniform(kernel_variant variant, ndcl_type type, int seed)
{
    begin_case(seed);
    ndcl_stream *s = variant_stream(variant);
    specimen target = seed % 2 ? roll_specimen(s, type, roll_shape(), WRITABLE)
                               : plain_specimen(s, type, NDCL_SHAPE(3, 1000 + seed / 2));
    // Large draws carry into the counter's second word.
    const ndcl_generator start = {roll_bits(), roll_bits(), UINT32_MAX - 100};
    ndcl_generator state = start;
    expect_ok(ndcl_uniform(s, target.view.array, target.view.shape, &state, -1, 1));
    for (int64_t i = 0; i < target.view.count; i++)
        store_number(type, target.memory.expected, target.view.place[i],
                     (number){.real = 2 * model_uniform(start, type, i) - 1});
    expect_contents(&target.memory, SAME_BITS);
    assert_int_equal(state.position - start.position,
                     ((size_t)target.view.count * ndcl_type_size(type) + 15) / 16);
    free_specimen(&target);
}

TEST(uniform_values_are_the_same_in_any_layout_and_kernels)
{
    for (int seed = 0; seed < case_count(20); seed++) {
        check_uniform(NATIVE_KERNELS, widest_float(), seed);
        for (EACH_VARIANT(variant)) {
            if (is_tested(variant, ON_BOTH)) check_uniform(variant, NDCL_F32, seed);
        }
    }
}

TEST(rounding_never_reaches_the_upper_bound)
{
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    ndcl_generator state = {.seed = 1};
    ndcl_array a = {0};
    expect_ok(ndcl_uniform(s, ndcl_new_as(&a, NDCL_F32), NDCL_SHAPE(99), &state, 1, 1 + 0x1p-23));
    expect_values(s, a, VALUES(1));
    expect_ok(ndcl_uniform(s, ndcl_new_as(&a, NDCL_F16), NDCL_SHAPE(99), &state, -2048, -2047));
    expect_values(s, a, VALUES(-2048));
    expect_ok(ndcl_uniform(s, a, NDCL_SHAPE(99), &state, 3, 3));
    expect_values(s, a, VALUES(3));
}

// The digest pins every bit, for every device and every later version.
static void check_normal(kernel_variant variant, ndcl_type type, uint64_t digest)
{
    enum { COUNT = 40000 };
    ndcl_stream *s = variant_stream(variant);
    const ndcl_generator start = {.seed = 2011};
    ndcl_generator state = start;
    ndcl_array a = {0};
    expect_ok(ndcl_allocate(s, &a, type, NDCL_SHAPE(2, COUNT / 2)));
    for (int half = 0; half < 2; half++)
        expect_ok(ndcl_normal(s, ndcl_select(a, 0, half), NDCL_SHAPE(COUNT / 2), &state, 1, 2));
    void *found = allocate_items(COUNT, ndcl_type_size(type));
    expect_ok(ndcl_download(s, ndcl_host(found, type, ndcl_shape_of(a)), a));

    const long double unit = type == NDCL_F64 ? 0x1p-52L : 0x1p-23L;
    long double sum = 0, squares = 0;
    for (int i = 0; i < COUNT; i++) {
        const int bits = 8 * (int)ndcl_type_size(type);
        const long double word = ldexpl(model_word(start, type, i & ~1), bits);
        const long double odd = ldexpl((long double)((uint64_t)word | 1), -bits);
        const long double radius = sqrtl(-2 * logl(type == NDCL_F64 ? (double)odd : (float)odd));
        const long double angle = 8 * atanl(1) * model_word(start, type, i | 1);
        const long double value = (load_number(type, found, i).real - 1) / 2;
        if (fabsl(value - radius * (i % 2 ? sinl(angle) : cosl(angle))) > 4 * unit * (1 + radius))
            fail_case("value %d is %.20Lg", i, value);
        sum += value;
        squares += value * value;
    }
    assert_true(fabsl(sum / COUNT) < 0.02L && fabsl(squares / COUNT - 1) < 0.03L);
    assert_int_equal(XXH3_64bits(found, COUNT * ndcl_type_size(type)), digest);
    free(found);
}

TEST(normal_values_are_box_and_mullers_to_the_same_bits_everywhere)
{
    for (kernel_variant variant = GPU_KERNELS; variant <= NATIVE_KERNELS; variant++) {
        if (variant != NATIVE_KERNELS && !testing_in_full()) continue;
        check_normal(variant, NDCL_F32, 0xb91697c00a2c77f0);
        if (widest_float() == NDCL_F64) check_normal(variant, NDCL_F64, 0x0b98972f9d99d44b);
    }
}

__extension__ typedef __int128 wide;
__extension__ typedef unsigned __int128 fraction;

static uint64_t model_integer(ndcl_generator state, ndcl_type type, int64_t index, fraction count)
{
    uint64_t x[2];
    uint32_t words[4];
    const bool is_wide = ndcl_type_size(type) == 8;
    state.position += (uint64_t)(is_wide ? index : index / 2);
    model_block(words, state);
    memcpy(x, words, sizeof x);
    if (!is_wide) return (uint64_t)(x[index % 2] * count >> 64);
    return (uint64_t)((x[1] * count + (x[0] * count >> 64)) >> 64);
}

static ndcl_array scalar_of(wide value)
{
    if (value <= INT64_MAX) return ndcl_integer((int64_t)value);
    return value > UINT64_MAX ? ndcl_real(0x1p64)
                              : ndcl_scalar(NDCL_U64, &(uint64_t){(uint64_t)value});
}

// Every third range is the whole of the type.
static void check_integers(kernel_variant variant, ndcl_type type, int seed)
{
    begin_case(seed);
    ndcl_stream *s = variant_stream(variant);
    const int bits = type == NDCL_BOOL ? 1 : 8 * (int)ndcl_type_size(type);
    const wide values = (wide)1 << bits, least = kind_letter(type) == 'i' ? -values / 2 : 0;
    const wide count = seed % 3 ? 1 + (roll_bits() >> roll(64 - bits, 63)) : values;
    const wide low = least + roll_bits() % (values - count + 1);

    specimen target = any_specimen(s, type, roll_shape(), WRITABLE);
    const ndcl_generator start = {roll_bits(), roll_bits(), UINT32_MAX - 100};
    ndcl_generator state = start;
    expect_ok(ndcl_integers(s, target.view.array, target.view.shape, &state, scalar_of(low),
                            scalar_of(low + count)));
    for (int64_t i = 0; i < target.view.count; i++) {
        const uint64_t value = (uint64_t)low + model_integer(start, type, i, (fraction)count);
        store_number(type, target.memory.expected, target.view.place[i],
                     (number){(long double)value, .is_integer = true});
    }
    expect_contents(&target.memory, SAME_BITS);
    const int per_pair = bits == 64 ? 2 : 4;
    assert_int_equal(state.position - start.position,
                     (target.view.count + per_pair - 1) / per_pair * 2);
    free_specimen(&target);
}

TEST(integers_cover_any_range_and_are_the_same_in_any_layout)
{
    for (ndcl_type type = FIRST_TESTED_TYPE; type <= LAST_TESTED_TYPE; type++) {
        const bool is_usual = ndcl_type_size(type) >= 4 || type == NDCL_I8;
        if (!holds_integers(type) || !(is_usual || testing_in_full())) continue;
        for (int seed = 0; seed < case_count(12); seed++)
            check_integers(NATIVE_KERNELS, type, 100 * (int)type + seed);
    }
}

TEST(a_range_of_integers_must_fit_the_type_and_hold_one)
{
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    const ndcl_array zero = ndcl_integer(0);
    const struct {
        ndcl_array low, high;
        const char *cause;
        ndcl_type type;
        ndcl_status status;
    } cases[] = {
        {zero, zero, "high is 0, which is not above low, 0", NDCL_U8, NDCL_ERROR_ARGUMENT},
        {zero, ndcl_integer(INT64_MIN), "not above", NDCL_I64, NDCL_ERROR_ARGUMENT},
        {zero, ndcl_real(NAN), "not above", NDCL_I64, NDCL_ERROR_ARGUMENT},
        {zero, ndcl_integer(257), "high is 257", NDCL_U8, NDCL_ERROR_TYPE},
        {zero, ndcl_integer(3), "high is 3", NDCL_BOOL, NDCL_ERROR_TYPE},
        {zero, ndcl_real(0x1p64), "high is 1844", NDCL_I64, NDCL_ERROR_TYPE},
        {zero, ndcl_real(2.5), "high is 2.5", NDCL_I32, NDCL_ERROR_TYPE},
        {zero, ndcl_complex(2, 1), "must be an integer", NDCL_I32, NDCL_ERROR_TYPE},
        {ndcl_integer(-1), ndcl_integer(1), "low is -1", NDCL_U32, NDCL_ERROR_TYPE},
        {zero, ndcl_integer(1), "destination is f32", NDCL_F32, NDCL_ERROR_TYPE},
    };
    ndcl_generator state = {0};
    ndcl_array a = {0};
    for (int i = 0; i < LENGTH_OF(cases); i++)
        expect_error(ndcl_integers(s, ndcl_new_as(&a, cases[i].type), NDCL_SHAPE(8), &state,
                                   cases[i].low, cases[i].high),
                     cases[i].status, cases[i].cause);
    assert_true(state.position == 0 && a.kind == NDCL_KIND_UNSET);

    expect_ok(ndcl_integers(s, ndcl_new(&a), NDCL_SHAPE(3), &state, ndcl_integer(-1), zero));
    assert_int_equal(a.type, NDCL_I64);
    expect_values(s, a, VALUES(-1));
}

TEST(a_refused_draw_leaves_the_generator_alone)
{
    ndcl_stream *s = variant_stream(NATIVE_KERNELS);
    ndcl_generator state = {0};
    ndcl_array a = {0};
    const ndcl_array floats = ndcl_new_as(&a, NDCL_F32);
    const ndcl_shape shape = NDCL_SHAPE(8);
    expect_error(ndcl_uniform(s, floats, shape, NULL, 0, 1), NDCL_ERROR_ARGUMENT, "generator");
    expect_error(ndcl_uniform(s, floats, shape, &state, 1, 0), NDCL_ERROR_ARGUMENT, "below low");
    expect_error(ndcl_uniform(s, floats, shape, &state, 0, 1e99), NDCL_ERROR_TYPE, "high is 1e+99");
    expect_error(ndcl_normal(s, floats, shape, &state, NAN, 1), NDCL_ERROR_ARGUMENT, "mean is nan");
    expect_error(ndcl_normal(s, floats, shape, &state, 0, -1), NDCL_ERROR_ARGUMENT, "negative");
    expect_error(ndcl_normal(s, ndcl_new_as(&a, NDCL_I32), shape, &state, 0, 1), NDCL_ERROR_TYPE,
                 "destination is i32");
    assert_true(state.position == 0 && a.kind == NDCL_KIND_UNSET);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_published_vectors_come_out),
        cmocka_unit_test(uniform_values_are_the_same_in_any_layout_and_kernels),
        cmocka_unit_test(rounding_never_reaches_the_upper_bound),
        cmocka_unit_test(normal_values_are_box_and_mullers_to_the_same_bits_everywhere),
        cmocka_unit_test(integers_cover_any_range_and_are_the_same_in_any_layout),
        cmocka_unit_test(a_range_of_integers_must_fit_the_type_and_hold_one),
        cmocka_unit_test(a_refused_draw_leaves_the_generator_alone),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
