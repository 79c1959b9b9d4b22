// Loads of a whole word or vector from any address, for the programs that only move elements.
//
// Takes from C:
//   WIDTH       bytes in an element, defined only if the program does not convert
//   source_t    an element of the source
// From common/move.cl:
//   PER_VECTOR  elements in a vector
#ifdef WIDTH

// With a uint4 in place of the words, AMD's and Intel's compilers keep narrow elements in memory.
typedef union {
    COPIED uint word[4];
    COPIED source_t at[PER_VECTOR];
} vector_t;

INLINE vector_t to_elements(uint4 bits)
{
    return (vector_t){{bits.x, bits.y, bits.z, bits.w}};
}

INLINE uint4 to_bits(const vector_t *vector)
{
    return (uint4)(vector->word[0], vector->word[1], vector->word[2], vector->word[3]);
}

// The word's worth of elements from element `at` on. The second word is read only if it holds some.
INLINE uint load_word(global const uint *words, index_t at)
{
    const uint skew = (uint)at * WIDTH % 4;
    words += at >> (WIDTH == 1 ? 2 : 1);
    return word_across(words[0], skew ? words[1] : 0, (uint)at * WIDTH);
}

INLINE uint4 load_strided(global const source_t *first, index_t step)
{
    vector_t vector;
    UNROLLED (k, PER_VECTOR)
        vector.at[k] = first[k * step];
    return to_bits(&vector);
}

INLINE uint4 load_contiguous(global const source_t *first)
{
    if ((size_t)first % VECTOR_BYTES == 0) return *(global const uint4 *)first;
#if WIDTH >= 4
    return load_strided(first, 1);
#else
    const uint skew = (uint)(size_t)first % 4;
    global const uint *words = (global const uint *)((global const uchar *)first - skew);
    uint word[5], shifted[4];
    UNROLLED (k, 4)
        word[k] = words[k];
    word[4] = skew ? words[4] : 0;
    UNROLLED (k, 4)
        shifted[k] = word_across(word[k], word[k + 1], skew);
    return (uint4)(shifted[0], shifted[1], shifted[2], shifted[3]);
#endif
}

INLINE uint4 load_vector(global const source_t *first, index_t step)
{
    if (step != 1 && step != -1) return load_strided(first, step);
    const uint4 bits = load_contiguous(step == 1 ? first : first - (PER_VECTOR - 1));
    return step == 1 ? bits : reversed(bits);
}

#endif
