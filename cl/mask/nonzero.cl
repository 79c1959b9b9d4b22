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

// A bit for each byte that is not zero. The product gathers the bytes' top bits.
INLINE uint nonzero_bytes(uint bytes)
{
    const uint tops = ((bytes & 0x7f7f7f7f) + 0x7f7f7f7f | bytes) & 0x80808080;
    return tops * 0x00204081 >> 28;
}

// Writes the indices of the element at `place` in row-major order.
INLINE void write_indices(global long *indices, const walk_axis *axes, int rank, count_t place)
{
#pragma unroll 1
    for (int next = 0; next < rank; next++) {
        LOOK_UP(walk_axis, axis, axes, MAX_AXES, next);
        indices[axis->stride[TARGET]] = take_digit(&place, axis->length);
    }
}
