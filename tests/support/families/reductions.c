#include "support/families/reductions.h"

#include "support/dice.h"
#include "support/harness.h"

#include <math.h>
#include <stdlib.h>

static ndcl_type widened(ndcl_type source)
{
    if (!holds_integers(source)) return source;
    return kind_letter(source) == 'u' ? NDCL_U64 : NDCL_I64;
}

static ndcl_type unchanged(ndcl_type source)
{
    return source;
}

static ndcl_type truth(ndcl_type source)
{
    (void)source;
    return NDCL_BOOL;
}

static ndcl_type counted(ndcl_type source)
{
    (void)source;
    return NDCL_I64;
}

static ndcl_type fractional(ndcl_type source)
{
    return holds_integers(source) ? NDCL_F64 : source;
}

static ndcl_type real_fractional(ndcl_type source)
{
    if (source == NDCL_C64) return NDCL_F32;
    return source == NDCL_C128 ? NDCL_F64 : fractional(source);
}

static number from_bits(uint64_t bits)
{
    return (number){(long double)bits, .is_integer = true};
}

static number sum(const number *elements, int64_t count, ndcl_type source)
{
    number total = {.is_integer = holds_integers(source)};
    for (int64_t i = 0; i < count; i++) {
        const number a = total, b = elements[i];
        total = a.is_integer ? from_bits(integer_bits(a) + integer_bits(b))
                             : (number){a.real + b.real, a.imaginary + b.imaginary, false};
    }
    return total;
}

static number product(const number *elements, int64_t count, ndcl_type source)
{
    number total = {1, .is_integer = holds_integers(source)};
    for (int64_t i = 0; i < count; i++) {
        const number a = total, b = elements[i];
        total = a.is_integer ? from_bits(integer_bits(a) * integer_bits(b))
                             : (number){a.real * b.real - a.imaginary * b.imaginary,
                                        a.real * b.imaginary + a.imaginary * b.real, false};
    }
    return total;
}

// Complex numbers are ordered by their real parts, and then by their imaginary ones.
static int64_t first_extreme(const number *elements, int64_t count, int sign)
{
    int64_t index = 0;
    for (int64_t i = 1; i < count && !isnan(elements[index].real); i++) {
        const number best = elements[index], next = elements[i];
        const bool wins = next.real == best.real ? sign * next.imaginary > sign * best.imaginary
                                                 : sign * next.real > sign * best.real;
        if (wins || isnan(next.real)) index = i;
    }
    return index;
}

static number minimum(const number *elements, int64_t count, ndcl_type source)
{
    (void)source;
    return elements[first_extreme(elements, count, -1)];
}

static number maximum(const number *elements, int64_t count, ndcl_type source)
{
    (void)source;
    return elements[first_extreme(elements, count, 1)];
}

static number argmin(const number *elements, int64_t count, ndcl_type source)
{
    (void)source;
    return from_bits((uint64_t)first_extreme(elements, count, -1));
}

static number argmax(const number *elements, int64_t count, ndcl_type source)
{
    (void)source;
    return from_bits((uint64_t)first_extreme(elements, count, 1));
}

static number count_nonzero(const number *elements, int64_t count, ndcl_type source)
{
    (void)source;
    uint64_t total = 0;
    for (int64_t i = 0; i < count; i++)
        total += elements[i].real != 0 || elements[i].imaginary != 0;
    return from_bits(total);
}

static number any(const number *elements, int64_t count, ndcl_type source)
{
    return from_bits(count_nonzero(elements, count, source).real > 0);
}

static number all(const number *elements, int64_t count, ndcl_type source)
{
    return from_bits(count_nonzero(elements, count, source).real == (long double)count);
}

static number mean(const number *elements, int64_t count, ndcl_type source)
{
    const number total = sum(elements, count, fractional(source));
    return (number){total.real / (long double)count, total.imaginary / (long double)count, false};
}

static number variance(const number *elements, int64_t count, ndcl_type source)
{
    const number centre = mean(elements, count, source);
    long double total = 0;
    for (int64_t i = 0; i < count; i++) {
        const long double x = elements[i].real - centre.real;
        const long double y = elements[i].imaginary - centre.imaginary;
        total += x * x + y * y;
    }
    return (number){.real = total / (long double)count};
}

static number deviation(const number *elements, int64_t count, ndcl_type source)
{
    return (number){.real = sqrtl(variance(elements, count, source).real)};
}

static number without_nan(number (*reduce)(const number *, int64_t, ndcl_type),
                          const number *elements, int64_t count, ndcl_type source)
{
    // If none is left, min and max see the NaN that comes first.
    number *kept = allocate_items(count + 1, sizeof *kept);
    kept[0] = (number){NAN, NAN, false};
    int64_t left = 0;
    for (int64_t i = 0; i < count; i++)
        if (!isnan(elements[i].real)) kept[left++] = elements[i];
    const number result = reduce(kept, left, source);
    free(kept);
    return result;
}

static number nan_sum(const number *elements, int64_t count, ndcl_type source)
{
    return without_nan(sum, elements, count, source);
}

static number nan_minimum(const number *elements, int64_t count, ndcl_type source)
{
    return without_nan(minimum, elements, count, source);
}

static number nan_maximum(const number *elements, int64_t count, ndcl_type source)
{
    return without_nan(maximum, elements, count, source);
}

static number nan_mean(const number *elements, int64_t count, ndcl_type source)
{
    return without_nan(mean, elements, count, source);
}

static number nan_variance(const number *elements, int64_t count, ndcl_type source)
{
    return without_nan(variance, elements, count, source);
}

static number nan_deviation(const number *elements, int64_t count, ndcl_type source)
{
    return without_nan(deviation, elements, count, source);
}

static number index_of(number extreme, const number *elements, int64_t count)
{
    for (int64_t i = 0; i < count && !isnan(extreme.real); i++)
        if (same_number(elements[i], extreme)) return from_bits((uint64_t)i);
    return (number){(long double)(-1 - count), .is_integer = true};
}

static number nan_argmin(const number *elements, int64_t count, ndcl_type source)
{
    return index_of(nan_minimum(elements, count, source), elements, count);
}

static number nan_argmax(const number *elements, int64_t count, ndcl_type source)
{
    return index_of(nan_maximum(elements, count, source), elements, count);
}

// A real type drops the imaginary part. All NaNs are alike, so it cannot matter which one wins.
static number inexact(long double real, long double imaginary)
{
    return (number){real, isnan(real) ? NAN : imaginary, false};
}

// Floats are small whole numbers, whose sums are exact.
static number roll_term(ndcl_type source, int64_t count)
{
    if (source == NDCL_BOOL) return from_bits(one_in(2));
    if (holds_integers(source)) return from_bits(roll_bits());
    if (one_in(20 * count)) return inexact(one_in(2) ? NAN : INFINITY, 0);
    return inexact((long double)(one_in(2) ? roll(1, 4) : roll(-4, -1)), (long double)roll(-4, 4));
}

// Odd integers never wrap to zero. Floats are powers of two, and few enough of them are not 1.
static number roll_factor(ndcl_type source, int64_t count)
{
    if (source == NDCL_BOOL) return from_bits(!one_in(2 * count));
    if (holds_integers(source)) return from_bits(roll_bits() | 1);
    if (one_in(20 * count)) return inexact(one_in(2) ? NAN : 0, 0);
    const int exponent = one_in(count / 6 + 1) ? (int)roll(-1, 1) : 0;
    const long double factor = ldexpl(one_in(2) ? 1 : -1, exponent);
    return kind_letter(source) == 'c' && one_in(2) ? inexact(0, factor) : inexact(factor, 0);
}

// Most elements are middling, so that each of the few others may be the answer. For signed types
// the middle lies on one side of zero or the other, which shows a wrong starting value.
static number roll_contender(ndcl_type source, int64_t count)
{
    const bool stands_out = one_in(count / 2 + 1);
    if (source == NDCL_BOOL) return from_bits((stands_out && one_in(3)) ^ (count % 2 == 0));
    if (holds_integers(source) && stands_out) return from_bits(roll_bits());
    if (holds_integers(source)) return from_bits(count % 2 ? 100 : (uint64_t)-100);
    if (one_in(8 * count))
        return inexact((long double[]){NAN, NAN, INFINITY, -INFINITY}[roll(0, 3)], -1);
    const long double middle = count % 2 ? 100 : -100;
    const long double distance = stands_out ? ldexpl((long double)(int64_t)roll_bits(), -56) : 0;
    return inexact(middle + distance, (long double)roll(-count, count));
}

// Each kind of element that is not zero: a high bit or a low one, NaN, or only an imaginary part.
static number zero_or_not(ndcl_type source, bool is_nonzero)
{
    if (!is_nonzero) return (number){.real = one_in(2) ? 0.0L : -0.0L};
    if (holds_integers(source))
        return from_bits(UINT64_C(1) << roll(0, 8 * (int64_t)ndcl_type_size(source) - 1));
    if (kind_letter(source) == 'c' && one_in(2)) return inexact(0, 1);
    return inexact(one_in(4) ? NAN : -0.25L, 0);
}

static number roll_mostly_zero(ndcl_type source, int64_t count)
{
    return zero_or_not(source, one_in(count + 1));
}

static number roll_seldom_zero(ndcl_type source, int64_t count)
{
    return zero_or_not(source, !one_in(count + 1));
}

static number roll_often_zero(ndcl_type source, int64_t count)
{
    (void)count;
    return zero_or_not(source, one_in(2));
}

// Integers are small too, so that their sums are exact in f64.
static number roll_sample(ndcl_type source, int64_t count)
{
    if (source == NDCL_BOOL || !holds_integers(source)) return roll_term(source, count);
    return from_bits((uint64_t)roll(kind_letter(source) == 'u' ? 0 : -9, 9));
}

static number or_missing(ndcl_type source, number present)
{
    return !holds_integers(source) && one_in(3) ? inexact(NAN, 0) : present;
}

static number roll_term_or_nan(ndcl_type source, int64_t count)
{
    return or_missing(source, roll_term(source, count));
}

static number roll_contender_or_nan(ndcl_type source, int64_t count)
{
    return or_missing(source, roll_contender(source, count));
}

static number roll_sample_or_nan(ndcl_type source, int64_t count)
{
    return or_missing(source, roll_sample(source, count));
}

static const reference_reduction references[] = {
    [NDCL_SUM] = {"sum", widened, sum, .roll_element = roll_term},
    [NDCL_PROD] = {"prod", widened, product, roll_factor, .fears_repeats = true},
    [NDCL_MIN] = {"min", unchanged, minimum, roll_contender, .needs_elements = true},
    [NDCL_MAX] = {"max", unchanged, maximum, roll_contender, .needs_elements = true},
    [NDCL_ANY] = {"any", truth, any, .roll_element = roll_mostly_zero},
    [NDCL_ALL] = {"all", truth, all, .roll_element = roll_seldom_zero},
    [NDCL_COUNT_NONZERO] = {"count-nonzero", counted, count_nonzero,
                            .roll_element = roll_often_zero},
    [NDCL_MEAN] = {"mean", fractional, mean, roll_sample, .rounds = true},
    [NDCL_VAR] = {"var", real_fractional, variance, roll_sample, .rounds = true},
    [NDCL_STD] = {"std", real_fractional, deviation, roll_sample, .rounds = true},
    [NDCL_NANSUM] = {"nansum", widened, nan_sum, .roll_element = roll_term_or_nan},
    [NDCL_NANMIN] = {"nanmin", unchanged, nan_minimum, roll_contender_or_nan,
                     .needs_elements = true},
    [NDCL_NANMAX] = {"nanmax", unchanged, nan_maximum, roll_contender_or_nan,
                     .needs_elements = true},
    [NDCL_NANMEAN] = {"nanmean", fractional, nan_mean, roll_sample_or_nan, .rounds = true},
    [NDCL_ARGMIN] = {"argmin", counted, argmin, roll_contender, .needs_elements = true},
    [NDCL_ARGMAX] = {"argmax", counted, argmax, roll_contender, .needs_elements = true},
    [NDCL_NANVAR] = {"nanvar", real_fractional, nan_variance, roll_sample_or_nan, .rounds = true},
    [NDCL_NANSTD] = {"nanstd", real_fractional, nan_deviation, roll_sample_or_nan, .rounds = true},
    [NDCL_NANARGMIN] = {"nanargmin", counted, nan_argmin, roll_contender_or_nan,
                        .needs_elements = true},
    [NDCL_NANARGMAX] = {"nanargmax", counted, nan_argmax, roll_contender_or_nan,
                        .needs_elements = true},
};

const reference_reduction *find_reference(ndcl_reduction reduction)
{
    const bool is_known = (int)reduction < LENGTH_OF(references) && references[reduction].name;
    return is_known ? &references[reduction] : NULL;
}
