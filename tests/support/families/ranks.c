#include "support/families/ranks.h"

#include "support/dice.h"
#include "support/harness.h"

#include <math.h>

ndcl_shape roll_ranked_shape(void)
{
    static const int64_t limits[] = {4, 16, 32, 64, 1024, 2048, 8192, 20000, 1 << 16};
    if (one_in(3)) return roll_shape();
    const int64_t most = most_elements() < 140000 ? most_elements() : 140000;
    const int64_t near = limits[roll(0, LENGTH_OF(limits) - 1)] + roll(-3, 5);
    const int64_t length = near < most ? near : most;
    const int64_t lines = roll(1, most / length < 40 ? most / length : 40);
    return one_in(2) ? NDCL_SHAPE(lines, length) : NDCL_SHAPE(length, lines);
}

typedef enum { ANY_BITS, SPREAD, CROWDED, FEW, EQUAL, RISING, PATTERNS } pattern;

static long double roll_part(pattern kind, int64_t index, bool is_integer, int64_t oddity)
{
    static const long double oddities[] = {NAN, -NAN, INFINITY, -INFINITY, 0.0, -0.0};
    if (!is_integer && oddity && one_in(oddity)) return oddities[roll(0, LENGTH_OF(oddities) - 1)];
    const long double unit = is_integer ? 1 : 1.0L / 3;
    switch (kind) {
    case SPREAD:
        return roll(-100000, 100000) * (is_integer ? 1 : 0.0137L);
    case CROWDED:
        return is_integer ? roll(-40, 40) : 1 + roll(0, 5000) * 0x1p-23L + roll(0, 3) * 0x1p-52L;
    case FEW:
        return roll(-2, 2) * unit;
    case RISING:
        return index * unit;
    default:
        return 7 * unit;
    }
}

specimen roll_ranked(ndcl_stream *stream, ndcl_type type, ndcl_shape shape)
{
    specimen sample = any_specimen(stream, type, shape, MAY_REPEAT);
    const pattern kind = (pattern)roll(type == NDCL_BOOL ? SPREAD : ANY_BITS, PATTERNS - 1);
    const int64_t oddity = one_in(2) ? 0 : INT64_C(1) << roll(0, 14);
    const bool is_integer = holds_integers(type), is_complex = kind_letter(type) == 'c';
    tell(" pattern %d", kind);
    for (int64_t i = 0; kind != ANY_BITS && i < sample.view.count; i++) {
        const long double real = roll_part(kind, i, is_integer, oddity);
        const number value = {real, is_complex ? roll_part(FEW, i, false, oddity) : 0, is_integer};
        store_number(type, sample.memory.expected, sample.view.place[i], value);
    }
    write_expected(&sample.memory);
    return sample;
}

bool has_nan(number value)
{
    return isnan(value.real) || isnan(value.imaginary);
}

static int compare_parts(long double a, long double b)
{
    return (a > b) - (a < b);
}

int compare_numbers(number a, number b)
{
    const int by_nans =
        2 * (!!isnan(a.real) - !!isnan(b.real)) + !!isnan(a.imaginary) - !!isnan(b.imaginary);
    if (by_nans) return by_nans;
    const int by_real = compare_parts(a.real, b.real);
    return by_real ? by_real : compare_parts(a.imaginary, b.imaginary);
}
