// Weights as integers, whose sums do not depend on their order.
//
// A first pass finds each bin's peak, which stands for the largest of its float weights. The second
// adds them in fixed point, with that weight's leading bit at bit PEAK_BIT.

enum { PEAK_BIT = 61 };

INLINE uint top_exponent(number_format format)
{
    return (1U << (8 * format.width - format.digits)) - 1;
}

// Here and below, a weight's bits are at the top of a ulong. Its peak is the top of those with the
// sign moved last, so that past all finite weights come +infinity, then -infinity and then NaN.
INLINE uint peak_of(ulong weight)
{
    const uint top = (uint)(weight >> 32);
    return top << 1 | top >> 31 | ((uint)weight ? 2 : 0);
}

INLINE int exponent_shift(number_format format)
{
    return 32 - 8 * format.width + format.digits;
}

// Below a first bit that is not part of it.
INLINE ulong fraction_of(ulong weight, number_format format)
{
    return weight << (8 * format.width - format.digits) & LONG_MAX;
}

// A bin whose peak is not finite counts its positive infinities instead.
INLINE long fix_float(ulong weight, uint peak, number_format format)
{
    const uint exponent = (uint)(weight >> 32) << 1 >> exponent_shift(format);
    const uint highest = peak >> exponent_shift(format), top = top_exponent(format);
    const ulong mantissa = fraction_of(weight, format) | (ulong)(exponent != 0) << 63;
    const uint shift = max(highest, 1U) - max(exponent, 1U);
    const long size = (long)(mantissa >> (63 - PEAK_BIT) >> min(shift, 63U));
    const bool is_negative = (long)weight < 0;
    return highest == top ? (exponent == top) & !is_negative : is_negative ? -size : size;
}

INLINE long fix_integer(ulong weight, number_format format)
{
    const int shift = 64 - 8 * format.width;
    return format.is_signed ? (long)weight >> shift : (long)(weight >> shift);
}

// What extends a fixed weight past 64 bits.
INLINE long extension_of(long fixed, number_format format)
{
    return format.is_signed ? fixed >> 63 : 0;
}

#define RAISED(bits) ((ulong)(bits) << (64 - 8 * sizeof(bits)))

// Runs the statement with `number_t` as the unsigned type of that width.
#define WITH_WIDTH(width, statement)                                                               \
    if ((width) == 4) {                                                                            \
        typedef uint number_t;                                                                     \
        statement;                                                                                 \
    } else if ((width) == 8) {                                                                     \
        typedef ulong number_t;                                                                    \
        statement;                                                                                 \
    } else if ((width) == 2) {                                                                     \
        typedef ushort number_t;                                                                   \
        statement;                                                                                 \
    } else {                                                                                       \
        typedef uchar number_t;                                                                    \
        statement;                                                                                 \
    }
