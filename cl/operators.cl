// A reduction is a `state` and four functions. `combine` must be commutative, and may be applied
// in any grouping.

typedef number state;

#if defined(SUM)
#define IDENTITY ((number)0)
#define COMBINE(a, b) add(a, b)
#elif defined(PROD)
#define IDENTITY ONE
#define COMBINE(a, b) multiply(a, b)
#elif defined(MIN)
#define IDENTITY ((number)HIGHEST)
#define COMBINE(a, b) (is_less(a, b) | is_nan(a) ? a : b)
#elif defined(MAX)
#define IDENTITY ((number)LOWEST)
#define COMBINE(a, b) (is_less(b, a) | is_nan(a) ? a : b)
#endif

INLINE state identity(void)
{
    return IDENTITY;
}

INLINE state lift(input_t element, index_t index)
{
    return to_number(element);
}

INLINE state combine(state a, state b)
{
    return COMBINE(a, b);
}

INLINE result_t finish(state total)
{
    return to_result(total);
}
