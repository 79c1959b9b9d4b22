// Which elements are not zero, and where they lie. Floats are tested by their bits, less the sign.
//
// Takes from C:
//   WIDTH     bytes in an element
// From common/move.cl:
//   source_t  an element

INLINE bool is_nonzero(source_t x, ulong significant)
{
#if WIDTH == 16
    return ((as_ulong(x.lo) | as_ulong(x.hi)) & significant) != 0;
#else
    return (x & (source_t)significant) != 0;
#endif
}

INLINE count_t index_along(const listed_axis *axis, count_t place)
{
    take_digit(&place, axis->span);
    return take_digit(&place, axis->length);
}
