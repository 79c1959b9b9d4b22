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
    const bool wraps = holds_integers(source);
    number total = {.is_integer = wraps};
    for (int64_t i = 0; i < count; i++) {
        if (wraps)
            total = from_bits(integer_bits(total) + integer_bits(elements[i]));
        else
            total.real += elements[i].real;
    }
    return total;
}

static number product(const number *elements, int64_t count, ndcl_type source)
{
    const bool wraps = holds_integers(source);
    number total = {1, .is_integer = wraps};
    for (int64_t i = 0; i < count; i++) {
        if (wraps)
            total = from_bits(integer_bits(total) * integer_bits(elements[i]));
        else
            total.real *= elements[i].real;
    }
    return total;
}

static number extreme(const number *elements, int64_t count, int sign)
{
    number best = elements[0];
    for (int64_t i = 1; i < count; i++)
        if (isnan(elements[i].real) || sign * elements[i].real > sign * best.real)
            best = elements[i];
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

static number real(long double value)
{
    return (number){.real = value};
}

// Floats are small whole numbers, whose sums are exact.
static number roll_term(ndcl_type source, int64_t count)
{
    if (source == NDCL_BOOL) return from_bits(one_in(2));
    if (holds_integers(source)) return from_bits(roll_bits());
    if (one_in(20 * count)) return real(one_in(2) ? NAN : INFINITY);
    return real((long double)(one_in(2) ? roll(1, 4) : roll(-4, -1)));
}

// Odd integers never wrap to zero. Floats are powers of two, and few enough of them are not 1.
static number roll_factor(ndcl_type source, int64_t count)
{
    if (source == NDCL_BOOL) return from_bits(!one_in(2 * count));
    if (holds_integers(source)) return from_bits(roll_bits() | 1);
    if (one_in(20 * count)) return real(one_in(2) ? NAN : 0);
    const int exponent = one_in(count / 6 + 1) ? (int)roll(-1, 1) : 0;
    return real(ldexpl(one_in(2) ? 1 : -1, exponent));
}

// Most elements are middling, so that each of the few others may be the answer. For signed types
// the middle lies on one side of zero or the other, which shows a wrong starting value.
static number roll_contender(ndcl_type source, int64_t count)
{
    const bool stands_out = one_in(count / 2 + 1);
    if (source == NDCL_BOOL) return from_bits((stands_out && one_in(3)) ^ (count % 2 == 0));
    if (holds_integers(source) && stands_out) return from_bits(roll_bits());
    if (holds_integers(source)) return from_bits(count % 2 ? 100 : (uint64_t)-100);
    if (one_in(8 * count)) return real((long double[]){NAN, NAN, INFINITY, -INFINITY}[roll(0, 3)]);
    const long double middle = count % 2 ? 100 : -100;
    return real(stands_out ? middle + ldexpl((long double)(int64_t)roll_bits(), -56) : middle);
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
