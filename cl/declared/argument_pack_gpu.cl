// Template: PACK elements of one parameter, which kernel NAME can move in one access.

// A name of both the kernel and the parameter.
#define HELD(name) JOIN(NAME, OWN(name))

#if PACK * STORED_BYTES == 16

// With a uint4 in place of the words, AMD's and Intel's compilers keep narrow elements in memory.
typedef union {
    STORED at[PACK];
    uint word[4];
} HELD(pack);

INLINE void HELD(load_pack)(HELD(pack) * pack, global const STORED *first)
{
    const uint4 bits = *(global const uint4 *)first;
    pack->word[0] = bits.x;
    pack->word[1] = bits.y;
    pack->word[2] = bits.z;
    pack->word[3] = bits.w;
}

INLINE void HELD(store_pack)(global STORED *first, const HELD(pack) * pack)
{
    *(global uint4 *)first = (uint4)(pack->word[0], pack->word[1], pack->word[2], pack->word[3]);
}

#else

typedef union {
    STORED at[PACK];
#if PACK * STORED_BYTES == 8
    bits8 bits;
#elif PACK * STORED_BYTES == 4
    bits4 bits;
#elif PACK * STORED_BYTES == 2
    bits2 bits;
#else
    bits1 bits;
#endif
} HELD(pack);

INLINE void HELD(load_pack)(HELD(pack) * pack, global const STORED *first)
{
    pack->bits = ((global const HELD(pack) *)first)->bits;
}

INLINE void HELD(store_pack)(global STORED *first, const HELD(pack) * pack)
{
    ((global HELD(pack) *)first)->bits = pack->bits;
}

#endif
