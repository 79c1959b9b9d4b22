// Elements as plain bits, for the programs that only move them.
//
// Takes from C:
//   WIDTH  bytes in an element

typedef BITS(WIDTH) source_t;
typedef BITS(WIDTH) target_t;
#define convert(bits) (bits)

#define PER_VECTOR (VECTOR_BYTES / WIDTH)

INLINE uint4 reversed(uint4 bits)
{
#if WIDTH == 16
    return bits;
#elif WIDTH == 8
    return bits.zwxy;
#elif WIDTH == 4
    return bits.wzyx;
#elif WIDTH == 2
    return as_uint4(as_ushort8(bits).s76543210);
#else
    return as_uint4(as_uchar16(bits).sfedcba9876543210);
#endif
}
