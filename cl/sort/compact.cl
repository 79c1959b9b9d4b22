// Compact keys, with which a network sorts 4-byte elements stably though it carries no positions.
//
// Equal elements can differ in their bits only if they are zeros or NaNs. Floats leave enough keys
// unused to give each of those a key of its own, which holds its position in a line of under 2^16.
// Any other element can be told from its key.
//
// Takes from C:
//   WIDTH    bytes in an element
//   PACK     elements that are handled at once: 1, or a CPU's 8
//   INDEXED  1 if the program gives indices
#define COMPACT (WIDTH == 4 && !INDEXED)
#if COMPACT

#define SIGN_BIT 0x80000000U
#define FLOAT_INFINITY 0x7f800000U
#define POSITIONS 0x10000U

#if PACK == 1
typedef uint words;
typedef int truths;
#define has_top_bit(bits) (as_int(bits) < 0)
#else
typedef uint8 words;
typedef int8 truths;
#define has_top_bit(bits) (as_int8(bits) < 0)
#endif

// Whether these are the bits of a zero or a NaN.
INLINE truths is_ambiguous(words bits, key_order order)
{
    return (bits << 1) - 2 > (order.infinity ? (FLOAT_INFINITY << 1) - 2 : UINT_MAX);
}

// Integers have their usual keys. Masks stand for branches on the type, as in keys.cl.
INLINE words compact_key(words bits, uint position, key_order order)
{
    const uint if_float = -(uint)(order.infinity != 0), nans = order.nan_first ? 0 : 0 - POSITIONS;
    const words rising = bits ^ ((uint)order.flip & (SIGN_BIT | ~if_float));
    const words number =
        has_top_bit(rising) ? rising ^ if_float : rising + (if_float & (SIGN_BIT + POSITIONS));
    const words own = (bits << 1 != 0 ? (words)nans : (words)SIGN_BIT) + position;
    return is_ambiguous(bits, order) ? own : number;
}

// The element, unless the result is ambiguous. Then it is at `key % POSITIONS` in the line.
INLINE words expand_key(words key, key_order order)
{
    const uint if_float = -(uint)(order.infinity != 0);
    const words rising =
        has_top_bit(key) ? key - (if_float & (SIGN_BIT + POSITIONS)) : key ^ if_float;
    return rising ^ ((uint)order.flip & (SIGN_BIT | ~if_float));
}

#endif
