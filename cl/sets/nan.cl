// Keys make NaN equal to itself, so what follows `==` must ask for it.
//
// Takes from C:
//   WIDTH      bytes in an element
// From sort/keys.cl:
//   element_t  an element's bits

// Whether any part of the element is NaN.
INLINE bool has_nan(element_t bits, key_order order)
{
#if WIDTH == 16
    return IS_NAN_BITS(ulong, bits.x, order) | IS_NAN_BITS(ulong, bits.y, order);
#else
#if WIDTH == 8
    const uint2 parts = as_uint2(bits);
    if (order.is_complex)
        return IS_NAN_BITS(uint, parts.x, order) | IS_NAN_BITS(uint, parts.y, order);
#endif
    return order.infinity && IS_NAN_BITS(element_t, bits, order);
#endif
}
