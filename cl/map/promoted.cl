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

// A promoted element is the low bits of one of these, whose other bits are zeros.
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

// Runs a statement in which the format's `width` is a constant.
#define WITH_WIDTH(bytes, format, statement)                                                       \
    if (bytes <= COMMON_BYTES && ((format)&FORMAT_WIDTH) == bytes) {                               \
        const int width = bytes;                                                                   \
        statement;                                                                                 \
    } else
#define WITH_ITS_WIDTH(format, statement)                                                          \
    WITH_WIDTH(8, format, statement)                                                               \
    WITH_WIDTH(4, format, statement) WITH_WIDTH(2, format, statement)                              \
    {                                                                                              \
        const int width = 1;                                                                       \
        statement;                                                                                 \
    }

INLINE PROMOTED_BITS load_promoted(global const void *data, index_t offset, int width)
{
    if (width == 1) return ((global const uchar *)data)[offset];
    if (width == 2) return ((global const ushort *)data)[offset];
    if (width == 4) return ((global const uint *)data)[offset];
    return (PROMOTED_BITS)((global const ulong *)data)[offset];
}

INLINE COMMON from_signed(PROMOTED_BITS bits, uint format)
{
    const uint above = 8 * (sizeof bits - (format & FORMAT_WIDTH));
    return to_common((WIDENED)((signed_bits)(bits << above) >> above));
}

INLINE COMMON from_unsigned(PROMOTED_BITS bits, uint format)
{
    return to_common((WIDENED)min(bits, format & FORMAT_BOOL ? 1 : (PROMOTED_BITS)-1));
}

INLINE COMMON from_float(PROMOTED_BITS bits, int width)
{
    if (COMMON_BYTES >= 4 && width >= 4) {
#if COMMON_BYTES == 8 && COMMON_CLASS == CLASS_COMPLEX
        if (width == 8) return to_common(as_double(bits));
#endif
        return to_common((WIDENED)as_float((uint)bits));
    }
    return to_common((WIDENED)from_half((ushort)bits));
}

#define IS_FLOAT_FORMAT(format) (COMMON_CLASS > CLASS_HALF && (format)&FORMAT_FLOAT)
