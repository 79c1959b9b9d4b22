// Keys: unsigned integers that order as elements do, so that one program serves all types of a
// width and both directions. Elements that compare equal have one key: both zeros, and all NaNs.
//
// Takes from C:
//   WIDTH  bytes in an element
// From sort/order.h:
//   key_order

#define KEY_BITS (8 * WIDTH)

// Defines two functions of a real number's bits. A float's sign and magnitude become two's
// complement. Masks stand for branches on the type, and a compiler makes those outside any loop.
#define DEFINE_REAL_KEYS(type, signed_type, prefix)                                                \
    INLINE bool prefix##_is_nan(type bits, key_order order)                                        \
    {                                                                                              \
        return (type)(bits << 1) > (type)((order.infinity << 1) - !order.infinity);                \
    }                                                                                              \
    INLINE type prefix##_key(type bits, key_order order)                                           \
    {                                                                                              \
        const type top = 8 * sizeof(type) - 1, if_float = -(type)(order.infinity != 0);            \
        const type sign = if_float << top, negative = (type)((signed_type)bits >> top) & if_float; \
        return (type)((bits ^ (negative & ~sign)) - negative) ^ (type)(order.flip ^ sign);         \
    }

#if WIDTH >= 8

#if WIDTH == 16
typedef ulong part_t;
typedef ulong2 parts_t;
DEFINE_REAL_KEYS(ulong, long, part)
#else
typedef uint part_t;
typedef uint2 parts_t;
DEFINE_REAL_KEYS(uint, int, part)
#endif

// The low half is in x. NumPy's order is by real part and then imaginary, and after those come
// a + NaN i by a, NaN + b i by b, and NaN + NaN i. The high halves that no number has mark them.
INLINE parts_t complex_key(parts_t bits, key_order order)
{
    const bool real_nan = part_is_nan(bits.x, order);
    const bool imaginary_nan = part_is_nan(bits.y, order);
    const part_t real = part_key(bits.x, order), imaginary = part_key(bits.y, order);
    if (!real_nan && !imaginary_nan) return (parts_t)(imaginary, real);

    const part_t from_end = 2 * !real_nan + !imaginary_nan;
    const part_t end = order.nan_first ? 0 : ~(part_t)0;
    return (parts_t)(!real_nan ? real : !imaginary_nan ? imaginary : end, end ^ from_end);
}

#endif

#if WIDTH == 16

typedef ulong2 element_t;
typedef ulong2 key_t;
#define LAST_KEY ((key_t)(ULONG_MAX))

#define to_key complex_key

INLINE bool key_less(key_t a, key_t b)
{
    return a.y < b.y || (a.y == b.y && a.x < b.x);
}

INLINE bool key_equal(key_t a, key_t b)
{
    return a.x == b.x && a.y == b.y;
}

// The key's 32 bits from bit `shift` on.
INLINE uint key_bits_from(key_t key, int shift)
{
    return (uint)(shift >= 64 ? key.y >> (shift - 64)
                              : key.x >> shift | key.y << 1 << (63 - shift));
}

#else

typedef BITS(WIDTH) element_t;
typedef BITS(WIDTH) key_t;
#define LAST_KEY ((key_t) ~(key_t)0)

#if WIDTH == 8
DEFINE_REAL_KEYS(ulong, long, real)
#elif WIDTH == 4
DEFINE_REAL_KEYS(uint, int, real)
#elif WIDTH == 2
DEFINE_REAL_KEYS(ushort, short, real)
#endif

INLINE key_t to_key(element_t bits, key_order order)
{
#if WIDTH == 8
    if (order.is_complex) return as_ulong(complex_key(as_uint2(bits), order));
#endif
#if WIDTH == 1
    return bits ^ (key_t)order.flip;
#else
    const key_t key = real_key(bits, order), nan_key = order.nan_first ? 0 : LAST_KEY;
    return real_is_nan(bits, order) ? nan_key : key;
#endif
}

INLINE bool key_less(key_t a, key_t b)
{
    return a < b;
}

INLINE bool key_equal(key_t a, key_t b)
{
    return a == b;
}

// The key's 32 bits from bit `shift` on.
INLINE uint key_bits_from(key_t key, int shift)
{
    return (uint)(key >> shift);
}

// A real element that has this key. Of the zeros it gives +0, and of the NaNs a quiet one.
INLINE element_t from_key(key_t key, key_order order)
{
    const key_t rising = key ^ (key_t)order.flip, sign = (key_t)1 << (KEY_BITS - 1);
    if (WIDTH == 1 || !order.infinity) return rising;
    if (key == (order.nan_first ? 0 : LAST_KEY)) return sign - 1;
    return rising & sign ? rising - sign : 0 - rising;
}

#endif
