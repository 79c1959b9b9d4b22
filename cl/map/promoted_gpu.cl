// Until it is converted, a promoted element waits in the register that its value will have.
//
// Takes from C:
//   COMMON        the type, in memory, that the program computes in
//   WIDENED       the real type through which a value is converted
//   COMMON_BYTES  the width of its real part
//   COMMON_CLASS  its CLASS_
// From map/promoted.cl:
//   PROMOTED_BITS  a promoted element, with zeros above it

INLINE COMMON hold_promoted(PROMOTED_BITS bits)
{
#if COMMON_CLASS == CLASS_COMPLEX
    return (COMMON)(JOIN(as_, WIDENED)(bits), 0);
#elif COMMON_CLASS == CLASS_FLOAT
    return JOIN(as_, COMMON)(bits);
#else
    return (COMMON)bits;
#endif
}

INLINE PROMOTED_BITS held_promoted(COMMON held)
{
#if COMMON_CLASS == CLASS_COMPLEX
    return JOIN(as_, PROMOTED_BITS)(held.x);
#elif COMMON_CLASS == CLASS_FLOAT
    return JOIN(as_, PROMOTED_BITS)(held);
#else
    return (BITS(COMMON_BYTES))held;
#endif
}
