// Converting a promoted input as it is read, so that one program serves every mix of types. It is
// real, and no wider than the program's own real type. The result is that of common/convert.cl.
//
// Takes from C:
//   COMMON          the type, in memory, that the program computes in
//   COMMON_BYTES    the width of its real part
//   COMMON_CLASS    its CLASS_
//   WIDENED         the real type through which a value is converted
//   to_common       makes a COMMON of a WIDENED
//   from_half       makes a float of the bits of an f16
// From map/promoted.h:
//   FORMAT_SHIFT      where a parameter's format is
// From declared/arguments.cl:
//   argument_block  the words that hold scalars, offsets, shapes and small host arrays

// A promoted element is the low bits of one of these.
#if COMMON_BYTES == 8
#define PROMOTED_BITS ulong
typedef long signed_bits;
#else
#define PROMOTED_BITS uint
typedef int signed_bits;
#endif

INLINE uint format_of(const argument_block *given, int number)
{
    return (uchar)(given->word[0] >> FORMAT_SHIFT(number));
}

INLINE global const uchar *promoted_start(global const void *buffer, long offset, uint format)
{
    return (global const uchar *)buffer + offset * (format & FORMAT_WIDTH);
}

INLINE COMMON from_integer(PROMOTED_BITS bits, uint format)
{
    const uint above = 8 * (sizeof bits - (format & FORMAT_WIDTH));
    bits <<= above;
    if (format & FORMAT_SIGNED) return to_common((WIDENED)((signed_bits)bits >> above));
    return to_common((WIDENED)(format & FORMAT_BOOL ? bits != 0 : bits >> above));
}

INLINE COMMON from_float(PROMOTED_BITS bits, uint format)
{
    if (COMMON_BYTES >= 4 && (format & FORMAT_WIDTH) >= 4) {
#if COMMON_BYTES == 8 && COMMON_CLASS == CLASS_COMPLEX
        if ((format & FORMAT_WIDTH) == 8) return to_common(as_double(bits));
#endif
        return to_common((WIDENED)as_float((uint)bits));
    }
    return to_common((WIDENED)from_half((ushort)bits));
}

#define IS_FLOAT_FORMAT(format) (COMMON_CLASS > CLASS_HALF && (format)&FORMAT_FLOAT)
