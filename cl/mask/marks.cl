// Reading the marks that mask/parameters.h describes.

// `x` is the bits, and `y` the number of marks before them in their chunk.
typedef uint2 mark_word;

INLINE bool is_marked(mark_word word, count_t place)
{
    return word.x >> place % WORD_MARKS & 1;
}

INLINE uint rank_in_chunk(mark_word word, count_t place)
{
    return word.y + popcount(word.x & ((1u << place % WORD_MARKS) - 1));
}

// The number of marks before `place`.
INLINE count_t rank_of(global const mark_word *words, global const ulong *starts, count_t place)
{
    return (count_t)starts[place / CHUNK_MARKS] + rank_in_chunk(words[place / WORD_MARKS], place);
}

// -1 if there is none.
INLINE int lowest_mark(uint bits)
{
    return WORD_MARKS - 1 - clz(bits & -bits);
}
