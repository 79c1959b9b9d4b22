// Transposing in registers, for the programs that only move elements.
#ifdef WIDTH

// As many perfect shuffles as the side has bits transpose a square of vectors.
INLINE void transpose_vectors(uint4 *rows)
{
#if WIDTH < 16
#if WIDTH == 1
    typedef uchar16 elements;
#elif WIDTH == 2
    typedef ushort8 elements;
#elif WIDTH == 4
    typedef uint4 elements;
#else
    typedef ulong2 elements;
#endif
    typedef union {
        uint4 bits;
        elements at;
    } row;

#pragma unroll
    for (int bit = 1; bit < PER_VECTOR; bit *= 2) {
        row mixed[PER_VECTOR];
        UNROLLED (k, PER_VECTOR / 2) {
            const row a = {rows[k]}, b = {rows[k + PER_VECTOR / 2]};
            mixed[2 * k].at.even = a.at.lo;
            mixed[2 * k].at.odd = b.at.lo;
            mixed[2 * k + 1].at.even = a.at.hi;
            mixed[2 * k + 1].at.odd = b.at.hi;
        }
        UNROLLED (k, PER_VECTOR)
            rows[k] = mixed[k].bits;
    }
#endif
}

#endif
