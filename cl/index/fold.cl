// How a reduction at indices joins two numbers.
//
// Takes from C:
//   element_t      an element of the arrays
//   number         the type that is computed in
//   to_number      makes a number of an element_t
//   to_element     makes an element_t of a number
//   SUM, MIN, MAX  the one that is defined is the reduction

INLINE number fold(number a, number b)
{
#if defined(SUM)
    return add(a, b);
#elif defined(MIN)
    return (is_less(b, a) | is_nan(b)) & !is_nan(a) ? b : a;
#elif defined(MAX)
    return (is_less(a, b) | is_nan(b)) & !is_nan(a) ? b : a;
#endif
}

INLINE element_t updated(element_t old, element_t value)
{
    return to_element(fold(to_number(old), to_number(value)));
}
