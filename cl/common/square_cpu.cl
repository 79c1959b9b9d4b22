// Transposing in registers, for the programs that only move elements.
//
// Takes from C:
//   WIDTH       bytes in an element, defined only if the program does not convert
// From common/move.cl:
//   PER_VECTOR  elements in a vector
#ifdef WIDTH

enum {
    VECTOR_BITS = (WIDTH < 2) + (WIDTH < 4) + (WIDTH < 8) + (WIDTH < 16), // log2(PER_VECTOR)
    MAX_DECK = WIDTH == 1 ? PER_VECTOR : 2 * MAX_CHANNELS,
};

#if WIDTH < 16
typedef union {
    uint4 bits;
#if WIDTH == 1
    uchar16 at;
#elif WIDTH == 2
    ushort8 at;
#elif WIDTH == 4
    uint4 at;
#else
    ulong2 at;
#endif
} cards;
#endif

// Perfect shuffles of a matrix that lies in `count` vectors. n rounds transpose one of 2^n rows.
INLINE void riffle(uint4 *deck, int count, int rounds)
{
#if WIDTH < 16
    UNROLLED_UP_TO (round, rounds, VECTOR_BITS + 1) {
        cards mixed[MAX_DECK];
        UNROLLED_UP_TO (k, count / 2, MAX_DECK / 2) {
            const cards a = {deck[k]}, b = {deck[k + count / 2]};
            mixed[2 * k].at.even = a.at.lo;
            mixed[2 * k].at.odd = b.at.lo;
            mixed[2 * k + 1].at.even = a.at.hi;
            mixed[2 * k + 1].at.odd = b.at.hi;
        }
        UNROLLED_UP_TO (k, count, MAX_DECK)
            deck[k] = mixed[k].bits;
    }
#endif
}

// The inverse of riffle.
INLINE void unriffle(uint4 *deck, int count, int rounds)
{
#if WIDTH < 16
    UNROLLED_UP_TO (round, rounds, VECTOR_BITS + 1) {
        cards dealt[MAX_DECK];
        UNROLLED_UP_TO (k, count / 2, MAX_DECK / 2) {
            const cards a = {deck[2 * k]}, b = {deck[2 * k + 1]};
            dealt[k].at.lo = a.at.even;
            dealt[k].at.hi = b.at.even;
            dealt[k + count / 2].at.lo = a.at.odd;
            dealt[k + count / 2].at.hi = b.at.odd;
        }
        UNROLLED_UP_TO (k, count, MAX_DECK)
            deck[k] = dealt[k].bits;
    }
#endif
}

INLINE void transpose_vectors(uint4 *square)
{
    riffle(square, PER_VECTOR, VECTOR_BITS);
}

// The lower or upper halves of each 16 bytes of `a` and `b`, with their elements in turn.
#if WIDTH < 4 && defined(RUNS_ON_CPU)
#define TURNS_4(i, n) (i), (i) + (n), (i) + 1, (i) + 1 + (n)
#define TURNS_8(i, n) TURNS_4(i, n), TURNS_4((i) + 2, n)
#define TURNS_16(i, n) TURNS_8(i, n), TURNS_8((i) + 4, n)
#if WIDTH == 1
typedef uchar paired __attribute__((ext_vector_type(32)));
#define TURNS(upper) TURNS_16(8 * (upper), 32), TURNS_16(16 + 8 * (upper), 32)
#else
typedef ushort16 paired;
#define TURNS(upper) TURNS_8(4 * (upper), 16), TURNS_8(8 + 4 * (upper), 16)
#endif
#define RIFFLED(a, b, upper)                                                                       \
    as_uint8(__builtin_shufflevector(__builtin_astype(a, paired), __builtin_astype(b, paired),     \
                                     TURNS(upper)))
#elif WIDTH == 4
#define RIFFLED(a, b, upper) (upper ? (uint16)(a, b).s2a3b6e7f : (uint16)(a, b).s08194c5d)
#elif WIDTH >= 8
#define RIFFLED(a, b, upper) (upper ? (uint16)(a, b).s23ab67ef : (uint16)(a, b).s018945cd)
#endif

// Two squares side by side in vectors of twice the width, for as many instructions as one.
INLINE void transpose_pair(uint8 *squares)
{
#ifdef RIFFLED
    UNROLLED (round, VECTOR_BITS) {
        uint8 mixed[PER_VECTOR];
        UNROLLED (k, PER_VECTOR / 2) {
            mixed[2 * k] = RIFFLED(squares[k], squares[k + PER_VECTOR / 2], 0);
            mixed[2 * k + 1] = RIFFLED(squares[k], squares[k + PER_VECTOR / 2], 1);
        }
        UNROLLED (k, PER_VECTOR)
            squares[k] = mixed[k];
    }
#else
    uint4 left[PER_VECTOR], right[PER_VECTOR];
    UNROLLED (k, PER_VECTOR) {
        left[k] = squares[k].lo;
        right[k] = squares[k].hi;
    }
    transpose_vectors(left);
    transpose_vectors(right);
    UNROLLED (k, PER_VECTOR)
        squares[k] = (uint8)(left[k], right[k]);
#endif
}

#endif
