// Template: NAME converts a FROM element to a TO element, as NumPy's astype does.
//
// Takes from C:
//   NAME        the function's name
//   FROM        the type to convert from
//   FROM_REAL   the type of its real part
//   FROM_CLASS  its CLASS_
//   TO          the type to convert to
//   TO_REAL     the type of its real part
//   TO_CLASS    its CLASS_

INLINE TO NAME(FROM stored)
{
#if FROM_CLASS == CLASS_HALF
    const float x = vload_half(0, (const half *)&stored);
#elif FROM_CLASS == CLASS_COMPLEX && TO_CLASS != CLASS_COMPLEX && TO_CLASS != CLASS_BOOL
    const FROM_REAL x = stored.x;
#elif FROM_CLASS == CLASS_BOOL
    const uchar x = stored != 0;
#else
    const FROM x = stored;
#endif

#if TO_CLASS == CLASS_BOOL && FROM_CLASS == CLASS_COMPLEX
    return x.x != 0 || x.y != 0;
#elif TO_CLASS == CLASS_BOOL
    return x != 0;
#elif TO_CLASS == CLASS_INTEGER && FROM_CLASS >= CLASS_HALF
    // Some drivers saturate NaN to the lowest integer.
    return x == x ? JOIN(JOIN(convert_, TO), _sat)(x) : 0;
#elif TO_CLASS == CLASS_HALF
    // An integer that float rounds is too large for half anyway.
    ushort bits;
#if FROM_CLASS >= CLASS_HALF
    vstore_half_rte(x, 0, (half *)&bits);
#else
    vstore_half_rte((float)x, 0, (half *)&bits);
#endif
    return bits;
#elif TO_CLASS == CLASS_COMPLEX && FROM_CLASS == CLASS_COMPLEX
    return (TO)((TO_REAL)x.x, (TO_REAL)x.y);
#elif TO_CLASS == CLASS_COMPLEX
    return (TO)((TO_REAL)x, (TO_REAL)0);
#else
    return (TO)x;
#endif
}
