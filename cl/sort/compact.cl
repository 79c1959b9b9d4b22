// Compact keys, with which a network sorts 4-byte elements stably though it carries no positions.
//
// Equal elements can differ in their bits only if they are zeros or NaNs. Floats leave enough keys
// unused to give each of those a key of its own, which holds its position in a line of under 2^16.
// Any other element can be told from its key.
//
// Takes from C:
//   WIDTH    bytes in an element
//   INDEXED  1 if the program gives indices
#define COMPACT (WIDTH == 4 && !INDEXED)
#if COMPACT

#define SIGN_BIT 0x80000000U
#define FLOAT_INFINITY 0x7f800000U
#define POSITIONS 0x10000U

// Whether a float's magnitude is zero or NaN's.
INLINE bool is_ambiguous(uint magnitude)
{
    return magnitude - 1 >= FLOAT_INFINITY;
}

INLINE uint compact_float(uint bits, uint position, key_order order)
{
    const uint magnitude = bits & ~SIGN_BIT, nans = order.nan_first ? 0 : 0 - POSITIONS;
    const bool below_zero = (int)(bits ^ (uint)order.flip) < 0;
    const uint number = below_zero ? SIGN_BIT - magnitude : SIGN_BIT + POSITIONS + magnitude;
    return is_ambiguous(magnitude) ? (magnitude ? nans : SIGN_BIT) + position : number;
}

INLINE uint magnitude_of(uint key)
{
    return key < SIGN_BIT ? SIGN_BIT - key : key - SIGN_BIT - POSITIONS;
}

// The element, unless its magnitude is ambiguous. Then it is at `key % POSITIONS` in the line.
INLINE uint expand_float(uint key, key_order order)
{
    return magnitude_of(key) | (~(key ^ (uint)order.flip) & SIGN_BIT);
}

#endif
