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
    return part_is_nan(bits.x, order) || part_is_nan(bits.y, order);
#elif WIDTH == 8
    const uint2 parts = as_uint2(bits);
    return order.is_complex ? part_is_nan(parts.x, order) || part_is_nan(parts.y, order)
                            : real_is_nan(bits, order);
#elif WIDTH > 1
    return real_is_nan(bits, order);
#else
    return false;
#endif
}
