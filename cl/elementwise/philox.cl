// Random bits, a block of 16 bytes at a time.

// Of each half's low word. A GPU has no 64-bit multiplication.
INLINE ulong2 wide_products(ulong2 halves, uint2 by)
{
#ifdef RUNS_ON_CPU
    return (halves & UINT_MAX) * convert_ulong2(by);
#else
    return upsample(mul_hi(convert_uint2(halves), by), convert_uint2(halves) * by);
#endif
}

// Philox4x32-10, of Salmon, Moraes, Dror and Shaw (2011). Low words come first.
INLINE uint4 philox(ulong key, ulong counter_low, ulong counter_high)
{
    // Each half holds a word to multiply and a word to mix in, so a CPU does both halves at once.
    ulong2 halves = (ulong2)(counter_low, counter_high);
    UNROLLED (step, 10) {
        const uint2 keys = as_uint2(key) + (uint)step * (uint2)(0x9E3779B9u, 0xBB67AE85u);
        const ulong2 products = wide_products(halves, (uint2)(0xD2511F53u, 0xCD9E8D57u));
        halves = as_ulong2(as_uint4(products).wzyx) ^ (halves >> 32 ^ convert_ulong2(keys));
    }
    return as_uint4(halves);
}
