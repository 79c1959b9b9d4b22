// How the arguments of a declared kernel reach it: a buffer for each array, and the argument
// block, `given`. Its first word has a bit for each parameter: see is_carried. From a parameter's
// WORD on come a scalar's value, or an array's offset and then the length and stride of each whole
// axis.
//
// Takes from C:
//   NUMBER      the parameter's place in the declaration, from 0
//   IS_PLAIN    1 if the body sees one element of an array at a time
//   IS_MAPPED   1 if it has a column of strides: it is plain, an index, or an array with "..."
//   IS_READ     1 unless it is declared `out`
//   IS_WRITTEN  1 if it is declared `out` or `inout`
//   WORDS       words in the argument block
//   BUFFERS     buffers that the kernel takes
//   CARRIERS    a bit for each parameter that may be in the argument block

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

// A template is included once for each parameter, so what it declares is numbered: for parameter 2,
// OWN(load) is ndcl_load2. From outside the template, the same function is OWN_OF(2, load).
#define OWN(name) JOIN(ndcl_##name, NUMBER)
#define OWN_OF(n, name) ndcl_##name##n

// What a template does for its parameter. One that is none of these has the same value for all
// elements, and an inout one is both of the first two.
#define LOADS_ELEMENTS (IS_PLAIN && IS_READ)
#define STORES_ELEMENTS (IS_PLAIN && IS_WRITTEN)
#define FOLLOWS_OFFSET (IS_MAPPED && !IS_PLAIN)

// Whether the parameter is in the argument block, and not in its buffer. For one that loads
// elements, that means that the caller gave a scalar in place of the array.
INLINE bool is_carried(const argument_block *given, int number)
{
    return ((uint)given->word[0] & CARRIERS) >> number & 1;
}

// Declares `value`, read from the words that an element of that type starts in.
#define UNPACK(type, value, words, byte)                                                           \
    const union {                                                                                  \
        ulong bits[2];                                                                             \
        type element;                                                                              \
    } value = {                                                                                    \
        {(words)[(byte) / 8] >> (byte) % 8 * 8, sizeof(type) > 8 ? (words)[(byte) / 8 + 1] : 0}}
