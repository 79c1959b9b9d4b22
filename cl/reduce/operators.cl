// The reductions. Each is a `state` and four functions:
//   identity  the state of no elements
//   lift      the state of one, given its index and what it is compared with
//   combine   commutative, and applied in any grouping
//   finish    the result of a state
// They avoid branches, so that a CPU's compiler can turn loops over them into vectors. `merge`
// combines the states of whole chunks, as type `merged`. That is wider only for SUMS_IN_INTS.
//
// Takes from C:
//   input_t            an element of the input
//   number             the type that is computed in
//   real               the type of a number's real part
//   result_t           an element of the result
//   to_number          makes a number of an input_t
//   to_int             makes an int of an input_t, for SUMS_IN_INTS
//   to_result          makes a result_t of a number, or of a real
//   LOWEST             the least number
//   HIGHEST            the greatest number
//   TESTED             defined if each element is the outcome of a user's test
//   TAKES_MIXED_SIGNS  defined if find may be comparing i64 with u64
//   FIND               defined in a search
//   FIND_BY_ARRAY      defined in a search whose thresholds are an array
//   SUMS_IN_INTS       defined if a chunk's sum of narrow integers is sure to fit an int
//   NUMBER_CLASS       the CLASS_ of number
//   DECLARED           defined if a user gives the identity and how to combine
//   SUM, PROD, MIN, MAX, ANY, ALL, COUNT_NONZERO, MEAN, VAR,
//   NANSUM, NANMIN, NANMAX, NANMEAN, NANVAR, ARGMIN, ARGMAX,
//   NANARGMIN, NANARGMAX, WEIGHTED_MEAN
//                      the one that is defined is the reduction, unless one of the above is
// From common/arithmetic.cl:
//   ONE                1, as a number

// The operator's constant: a threshold, say, or what a total is divided by.
#define CONSTANT_AS(type, arguments)                                                               \
    (((union {                                                                                     \
         ulong bits[2];                                                                            \
         type value;                                                                               \
     }){{(arguments)->constant_bits[0], (arguments)->constant_bits[1]}})                           \
         .value)

#ifdef FIND_BY_ARRAY
#define FIND
#endif

#if defined(VAR) || defined(NANVAR)

#define HAS_REAL_FIELDS

// Chan's update: no sum of squares ever has a large mean to cancel.
typedef struct {
    COPIED number mean;
    COPIED real squares;
    COPIED real count;
} state;

INLINE state identity(void)
{
    return (state){0, 0, 0};
}

INLINE state lift(input_t element, index_t index, number threshold, const operator_arguments *given)
{
    const number x = to_number(element);
#ifdef NANVAR
    return (state){is_nan(x) ? (number)0 : x, 0, is_nan(x) ? 0 : 1};
#else
    return (state){x, 0, 1};
#endif
}

// Within a tree of lifted elements the counts of VAR are constants, so no division is left.
INLINE state combine(state a, state b)
{
    const real count = a.count + b.count;
    const real weight = b.count / (count > 0 ? count : 1);
    const number step = b.mean - a.mean;
    // In this order, an empty side gives 0 even where the square of the step would overflow.
    const real between = dot_product(step * (weight * a.count), step);
    return (state){a.mean + step * weight, a.squares + b.squares + between, count};
}

#ifdef NANVAR
// The most that a round has. Loops run this far, since `length` is a constant only once inlined.
enum { POOLED = 16 };

// Combines lifted elements with one division, where a tree would take one for each. They are
// measured from one of their own, so that equal ones have no variance.
INLINE state pool(const state *lifted, int length)
{
    number origin = 0, sum = 0;
    real count = 0, squares = 0;
    UNROLLED (k, POOLED) {
        if (k >= length) continue;
        origin = lifted[k].count != 0 ? lifted[k].mean : origin;
        count += lifted[k].count;
    }
    UNROLLED (k, POOLED) {
        if (k < length) sum += (lifted[k].mean - origin) * lifted[k].count;
    }
    const number shift = sum / (count > 0 ? count : 1);
    UNROLLED (k, POOLED) {
        if (k >= length) continue;
        const number deviation = (lifted[k].mean - origin - shift) * lifted[k].count;
        squares += dot_product(deviation, deviation);
    }
    return (state){origin + shift, squares, count};
}
#endif

INLINE result_t finish(state total, const operator_arguments *given)
{
    // The variance of values that include an infinity is NaN, as in NumPy.
    const real squares = is_nan(total.mean - total.mean) ? NAN : total.squares;
#ifdef NANVAR
    const real freedom = total.count - CONSTANT_AS(real, given);
    const real variance = freedom > 0 ? squares / freedom : NAN;
#else
    const real variance = squares / CONSTANT_AS(real, given);
#endif
    return to_result(given->takes_root ? sqrt(variance) : variance);
}

#elif defined(NANMEAN) || defined(WEIGHTED_MEAN)

#define HAS_REAL_FIELDS

// A real count is rounded no worse than the sum that it divides.
typedef struct {
    COPIED number sum;
    COPIED real count;
} state;

INLINE state identity(void)
{
    return (state){0, 0};
}

INLINE state lift(input_t element, index_t index, number threshold, const operator_arguments *given)
{
#ifdef WEIGHTED_MEAN
    return (state){element.weighted, element.weight};
#else
    const number x = to_number(element);
    return (state){is_nan(x) ? (number)0 : x, is_nan(x) ? 0 : 1};
#endif
}

INLINE state combine(state a, state b)
{
    return (state){a.sum + b.sum, a.count + b.count};
}

INLINE result_t finish(state total, const operator_arguments *given)
{
    // Weights may cancel.
    return to_result(total.sum / (total.count != 0 ? total.count : NAN));
}

#elif defined(ARGMIN) || defined(ARGMAX) || defined(NANARGMIN) || defined(NANARGMAX)

#define HAS_VALUES

typedef struct {
    COPIED number value;
    COPIED index_t index;
#if NUMBER_CLASS == CLASS_COMPLEX && defined(__AMDGCN__)
    // AMD's compiler copies unnamed padding through memory.
    index_t padding[sizeof(number) / sizeof(index_t) - 1];
#endif
} state;

#if defined(ARGMIN) || defined(NANARGMIN)
#define IS_BETTER(a, b) is_less(a, b)
#else
#define IS_BETTER(a, b) is_less(b, a)
#endif

#if defined(ARGMIN)
#define WORST HIGHEST
#elif defined(ARGMAX)
#define WORST LOWEST
#else
#define WORST NAN
#define SKIPS_NAN 1
#endif

INLINE state identity(void)
{
    return (state){(number)WORST, NO_INDEX};
}

INLINE state lift(input_t element, index_t index, number threshold, const operator_arguments *given)
{
    return (state){to_number(element), index};
}

// NaN beats every number, or loses to every one if it is skipped.
INLINE bool beats(number a, number b)
{
#ifdef SKIPS_NAN
    return !(IS_BETTER(b, a) | is_equal(a, b)) & !is_nan(a);
#else
    return !(IS_BETTER(b, a) | is_equal(a, b)) & !is_nan(b);
#endif
}

// Of two that neither beats, the first wins.
INLINE state combine(state a, state b)
{
    const bool a_wins = beats(a.value, b.value) | (!beats(b.value, a.value) & (a.index < b.index));
    return (state){a_wins ? a.value : b.value, a_wins ? a.index : b.index};
}

INLINE result_t finish(state total, const operator_arguments *given)
{
#ifdef SKIPS_NAN
    if (is_nan(total.value)) return CONSTANT_AS(result_t, given);
#endif
    return total.index;
}

#elif defined(FIND)

typedef index_t state;

INLINE state identity(void)
{
    return NO_INDEX;
}

#ifdef TAKES_MIXED_SIGNS
// -1, 0 or 1, for the bits of two integers. The constant says which of them is signed.
INLINE int order_of(ulong x, ulong y, const operator_arguments *given)
{
    const bool x_is_negative = x >> 63 & given->constant_bits[0];
    const bool y_is_negative = y >> 63 & given->constant_bits[1];
    return x_is_negative | y_is_negative ? y_is_negative - x_is_negative : (x > y) - (x < y);
}
#endif

INLINE state lift(input_t element, index_t index, number threshold, const operator_arguments *given)
{
#ifdef TESTED
    return element ? index : NO_INDEX;
#else
#ifdef TAKES_MIXED_SIGNS
    if (given->constant_bits[0] | given->constant_bits[1]) {
        element = order_of(as_ulong(element), as_ulong(threshold), given);
        threshold = 0;
    }
#endif
    // Elements that fare otherwise than an equal one lie outside one interval. With a scalar
    // threshold, the interval and the masks are worked out once.
    const bool if_equal = given->outcomes & IF_EQUAL;
    const number low = (bool)(given->outcomes & IF_LESS) != if_equal ? threshold : (number)LOWEST;
    const number high =
        (bool)(given->outcomes & IF_GREATER) != if_equal ? threshold : (number)HIGHEST;
    const index_t inside_mask = if_equal ? 0 : NO_INDEX, outside_mask = inside_mask ^ NO_INDEX;
    const index_t unordered_mask = given->outcomes & IF_UNORDERED ? 0 : NO_INDEX;

    const number x = to_number(element);
    const index_t mask = is_less(x, low) | is_less(high, x) ? outside_mask : inside_mask;
    return index | (is_nan(x) | is_nan(threshold) ? unordered_mask : mask);
#endif
}

INLINE state combine(state a, state b)
{
    return a < b ? a : b;
}

// The last match is the first one in the flipped array.
INLINE result_t finish(state total, const operator_arguments *given)
{
    if (total == NO_INDEX) return NOT_FOUND;
    return given->mirrored_count ? given->mirrored_count - 1 - total : total;
}

#elif defined(SUMS_IN_INTS)

typedef int state;
typedef long merged;
#define merge(a, b) ((a) + (b))
#define combine merge

INLINE state identity(void)
{
    return 0;
}

INLINE state lift(input_t element, index_t index, number threshold, const operator_arguments *given)
{
    return to_int(element);
}

INLINE result_t finish(merged total, const operator_arguments *given)
{
#ifdef MEAN
    return total / CONSTANT_AS(real, given);
#else
    return total;
#endif
}

#else

// The rest have one value for their state.
#if defined(ANY) || defined(ALL) || defined(COUNT_NONZERO)
typedef index_t state;
#define LIFTED(x) !is_equal(x, (number)0)
#define FINISHED(total) total
#elif defined(NANSUM)
typedef number state;
#define LIFTED(x) (is_nan(x) ? (number)0 : x)
#define FINISHED(total) to_result(total)
#elif defined(MEAN)
typedef number state;
#define LIFTED(x) x
#define FINISHED(total) to_result(total / CONSTANT_AS(real, given))
#else
typedef number state;
#define LIFTED(x) x
#define FINISHED(total) to_result(total)
#endif

#if defined(SUM) || defined(NANSUM) || defined(MEAN)
#define IDENTITY 0
#define COMBINED add(a, b)
#elif defined(PROD)
#define IDENTITY ONE
#define COMBINED multiply(a, b)
#elif defined(MIN)
#define IDENTITY HIGHEST
#define COMBINED (is_less(a, b) | is_nan(a) ? a : b)
#elif defined(MAX)
#define IDENTITY LOWEST
#define COMBINED (is_less(b, a) | is_nan(a) ? a : b)
#elif defined(NANMIN)
#define IDENTITY NAN
#define COMBINED (is_less(a, b) | is_nan(b) ? a : b)
#elif defined(NANMAX)
#define IDENTITY NAN
#define COMBINED (is_less(b, a) | is_nan(b) ? a : b)
#elif defined(ANY)
#define IDENTITY 0
#define COMBINED (a | b)
#elif defined(ALL)
#define IDENTITY 1
#define COMBINED (a & b)
#elif defined(COUNT_NONZERO)
#define IDENTITY 0
#define COMBINED (a + b)
#elif defined(DECLARED)
#define IDENTITY ndcl_identity()
#define COMBINED ndcl_combine(a, b)
#endif

INLINE state identity(void)
{
    return (state)IDENTITY;
}

INLINE state lift(input_t element, index_t index, number threshold, const operator_arguments *given)
{
    const number x = to_number(element);
    return LIFTED(x);
}

INLINE state combine(state a, state b)
{
    return COMBINED;
}

INLINE result_t finish(state total, const operator_arguments *given)
{
    return FINISHED(total);
}

#endif

#ifndef SUMS_IN_INTS
typedef state merged;
#define merge combine
#endif
