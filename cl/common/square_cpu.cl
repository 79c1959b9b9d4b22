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

#if WIDTH >= 4
#define TRANSPOSES_PAIRS

// Two squares side by side in vectors of twice the width, for as many instructions as one.
INLINE void transpose_pair(uint8 *squares)
{
    UNROLLED (round, VECTOR_BITS) {
        uint8 mixed[PER_VECTOR];
        UNROLLED (k, PER_VECTOR / 2) {
            const uint16 both = (uint16)(squares[k], squares[k + PER_VECTOR / 2]);
            mixed[2 * k] = WIDTH == 4 ? both.s08194c5d : both.s018945cd;
            mixed[2 * k + 1] = WIDTH == 4 ? both.s2a3b6e7f : both.s23ab67ef;
        }
        UNROLLED (k, PER_VECTOR)
            squares[k] = mixed[k];
    }
}
#endif

#endif
