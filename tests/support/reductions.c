#include "support/reductions.h"

#include "support/dice.h"
#include "support/harness.h"

#include <math.h>

static ndcl_type widened(ndcl_type source)
{
    if (!holds_integers(source)) return source;
    return kind_letter(source) == 'u' ? NDCL_U64 : NDCL_I64;
}

static ndcl_type unchanged(ndcl_type source)
{
    return source;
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
static number extreme(const number *elements, int64_t count, int sign)
{
    number best = elements[0];
    for (int64_t i = 1; i < count; i++) {
        const number next = elements[i];
        const bool wins = next.real == best.real ? sign * next.imaginary > sign * best.imaginary
                                                 : sign * next.real > sign * best.real;
        if (wins || isnan(next.real)) best = next;
    }
    return best;
}

static number minimum(const number *elements, int64_t count, ndcl_type source)
{
    (void)source;
    return extreme(elements, count, -1);
}

static number maximum(const number *elements, int64_t count, ndcl_type source)
{
    (void)source;
    return extreme(elements, count, 1);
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

static const reference_reduction references[] = {
    [NDCL_SUM] = {"sum", widened, sum, .roll_element = roll_term},
    [NDCL_PROD] = {"prod", widened, product, roll_factor, .fears_repeats = true},
    [NDCL_MIN] = {"min", unchanged, minimum, roll_contender, .needs_elements = true},
    [NDCL_MAX] = {"max", unchanged, maximum, roll_contender, .needs_elements = true},
};

const reference_reduction *find_reference(ndcl_reduction reduction)
{
    const bool is_known = (int)reduction < LENGTH_OF(references) && references[reduction].name;
    return is_known ? &references[reduction] : NULL;
}
