// Random integers of T, which is uint or ulong, 16 bytes of them at a time.
//
// Takes from C:
//   T       the type that is computed in
//   T_BITS  its width in bits

#if T_BITS == 64
#define WORDS_OF_T ulong2
#else
#define WORDS_OF_T uint4
#endif

typedef WORDS_OF_T words;
#define as_words JOIN(as_, WORDS_OF_T)

// Each two words are a fraction, which is multiplied by `count`. It is twice as wide as T, so no
// value need be drawn again to avoid a bias. A `count` of 0 stands for the whole range of T.
INLINE uint4 integers_of(uint4 first, uint4 second, T low, T count)
{
    const words fine = (words)(as_words(first).even, as_words(second).even);
    const words coarse = (words)(as_words(first).odd, as_words(second).odd);
    const words carry = hadd(coarse * count, mul_hi(fine, (words)count)) >> (T_BITS - 1);
    return as_uint4(low + (count ? mul_hi(coarse, (words)count) + carry : coarse));
}
