// The span of some keys, from the least to the greatest. A key's distance from the least, cut to
// its highest bits, is its prefix: digits are taken from that, so none is spent on bits that all
// share.
//
// Takes from C:
//   WIDTH
// From sort/keys.cl:
//   key_t, LAST_KEY, key_less, key_bits_from

typedef struct {
    key_t least, greatest;
} span;

#define EMPTY_SPAN ((span){LAST_KEY, (key_t)0})

#if WIDTH == 16

#define lesser_key(a, b) (key_less(a, b) ? (a) : (b))
#define greater_key(a, b) (key_less(a, b) ? (b) : (a))

INLINE key_t key_minus(key_t a, key_t b)
{
    return (key_t)(a.x - b.x, a.y - b.y - (a.x < b.x));
}

INLINE int significant_bits(key_t key)
{
    return key.y ? 128 - clz(key.y) : 64 - clz(key.x);
}

#else

#define lesser_key(a, b) ((a) < (b) ? (a) : (b))
#define greater_key(a, b) ((a) < (b) ? (b) : (a))
#define key_minus(a, b) ((key_t)((a) - (b)))
#define significant_bits(key) (64 - (int)clz((ulong)(key)))

#endif

INLINE span widen(span keys, key_t key)
{
    return (span){lesser_key(keys.least, key), greater_key(keys.greatest, key)};
}

INLINE int span_bits(span keys)
{
    return significant_bits(key_minus(keys.greatest, keys.least));
}

// The shift that leaves prefixes of at most `bits` bits.
INLINE int prefix_shift(span keys, int bits)
{
    return max(span_bits(keys) - bits, 0);
}

INLINE uint prefix_of(key_t key, span keys, int shift)
{
    return key_bits_from(key_minus(key, keys.least), shift);
}

// No vector instruction takes the widest keys.
#if WIDTH == 16
#define KEYS_VECTORISED
#else
#define KEYS_VECTORISED VECTORISED
#endif
