// Template: NAME converts a FROM element to a TO element, as NumPy's astype does.
//
// Takes from C:
//   NAME              the function's name
//   FROM              the type to convert from
//   FROM_REAL         the type of its real part
//   FROM_CLASS        its CLASS_
//   FROM_HAS_DOUBLES  1 if it is f64 or c128
//   TO                the type to convert to
//   TO_REAL           the type of its real part
//   TO_CLASS          its CLASS_

INLINE TO NAME(FROM stored)
{
#if FROM_CLASS == CLASS_HALF && defined(RUNS_ON_CPU)
    // A CPU's vload_half and vstore_half are calls, and a loop with one is not made into vectors.
    const uint size = stored & 0x7FFF;
    const uint normal = (size << 13) + (size < 0x7C00 ? 112U << 23 : 224U << 23);
    const uint subnormal = as_uint((float)(int)size * 0x1p-24f);
    const float x = as_float((size < 0x400 ? subnormal : normal) | (stored & 0x8000U) << 16);
#elif FROM_CLASS == CLASS_HALF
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
#elif TO_CLASS == CLASS_HALF && defined(RUNS_ON_CPU) && !FROM_HAS_DOUBLES
    // Beside 0.5, a float's last place is that of a subnormal half. Both ways round to even.
    const uint bits = as_uint((float)x), large = bits & INT_MAX;
    const uint small = as_uint(as_float(large) + 0.5f) - as_uint(0.5f);
    const uint usual = min((large - (112U << 23) + 0xFFF + (large >> 13 & 1)) >> 13, 0x7C00U);
    const uint finite = large < 113U << 23 ? small : usual;
    return (ushort)((large > 255U << 23 ? 0x7E00 | (large >> 13 & 0x3FF) : finite) |
                    (bits >> 16 & 0x8000));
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
