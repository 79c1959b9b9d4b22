// Loading and converting a promoted element that is narrower than COMMON. Every width takes the
// same load, of the word that holds the element. That waits in the register that its value will
// have.
//
// Takes from C:
//   COMMON           the type, in memory, that the program computes in
//   COMMON_BYTES     the width of its real part
//   COMMON_CLASS     its CLASS_
//   WIDENED          the real type through which a value is converted
// From map/promoted.cl:
//   PROMOTED_BITS    holds a promoted element in its low bits
//   IS_FLOAT_FORMAT  whether an input of that format holds floats

// `first` and `offset` count elements.
INLINE COMMON load_promoted(global const void *buffer, long first, index_t offset, uint format)
{
    const uint width = COMMON_BYTES < 4 ? 1 : format & FORMAT_WIDTH;
    global const uchar *element = promoted_start(buffer, first, width) + (long)offset * (int)width;
#if COMMON_BYTES < 4
    return *element;
#else
    PROMOTED_BITS bits = *(global const uint *)(element - (size_t)element % 4);
#if COMMON_CLASS == CLASS_COMPLEX
    if (COMMON_BYTES == 8 && width == 8) bits = (PROMOTED_BITS) * (global const ulong *)element;
    return (COMMON)(JOIN(as_, WIDENED)(bits), 0);
#else
    return JOIN(as_, COMMON)(bits);
#endif
#endif
}

INLINE COMMON convert_promoted(COMMON held, long first, index_t offset, uint format)
{
#if COMMON_BYTES < 4
    return from_integer((BITS(COMMON_BYTES))held, format);
#else
#if COMMON_CLASS == CLASS_COMPLEX
    PROMOTED_BITS bits = JOIN(as_, PROMOTED_BITS)(held.x);
#else
    PROMOTED_BITS bits = JOIN(as_, PROMOTED_BITS)(held);
#endif
    bits >>= ((uint)first + (uint)offset) * (format & FORMAT_WIDTH) % 4 * 8;
    return IS_FLOAT_FORMAT(format) ? from_float(bits, format) : from_integer(bits, format);
#endif
}
