// How the arguments of a declared kernel reach it: a buffer for each array, and a block of words
// that lib/declared/parsing/definition.h lays out.
//
// Takes from C:
//   NUMBER   the parameter's place in the declaration, from 0
//   WORDS    words in the argument block
//   BUFFERS  buffers that the kernel takes

// For the functions that hold the user's text, where our other macros are gone.
#define ndcl_inline static inline __attribute__((always_inline))
typedef index_t ndcl_index;

typedef struct {
    ulong word[WORDS];
} argument_block;

typedef struct {
    global void *of[BUFFERS];
} buffer_set;

#define DECLARE_BUFFER(n) global void *buffer##n,
#define NAME_BUFFER(n) buffer##n,
#define DECLARE_VALUE(n) ndcl_type##n ndcl_##n;

// A template is included once for each parameter, so what it declares is numbered: for parameter 2,
// OWN(load) is ndcl_load2. A kernel reaches them all through EACH_PARAMETER.
#define OWN(name) JOIN(ndcl_##name, NUMBER)

// Whether the parameter's elements are in the block, and not in its buffer.
INLINE bool is_carried(const argument_block *given, int number)
{
    return (uint)given->word[0] >> number & 1;
}

// Declares `value`, read from the words that an element of that type starts in.
#define UNPACK(type, value, words, byte)                                                           \
    const union {                                                                                  \
        ulong bits[2];                                                                             \
        type element;                                                                              \
    } value = {                                                                                    \
        {(words)[(byte) / 8] >> (byte) % 8 * 8, sizeof(type) > 8 ? (words)[(byte) / 8 + 1] : 0}}
