// Template: PACK elements of one parameter, which kernel NAME can move in one access.
//
// Takes from C:
//   NAME        the kernel's name
//   PACK        elements in one access
//   STORED      the type of its elements in memory
//   PACK_BYTES  bytes in a pack of them, for a parameter that moves in packs
// From declared/arguments.cl:
//   OWN         names something of this parameter

// Each kernel has its own PACK, so what a template declares is named for both the kernel and the
// parameter. These are OWN and OWN_OF with the kernel's name in front.
#define SIZED(name) JOIN(NAME, OWN(name))
#define SIZED_OF(n, name) JOIN(NAME, ndcl_##name##n)

#if PACK_BYTES == 16

// With a uint4 in place of the words, AMD's and Intel's compilers keep narrow elements in memory.
typedef union {
    STORED at[PACK];
    uint word[4];
} SIZED(pack);

INLINE void SIZED(load_pack)(SIZED(pack) * pack, global const STORED *first)
{
    const uint4 bits = *(global const uint4 *)first;
    pack->word[0] = bits.x;
    pack->word[1] = bits.y;
    pack->word[2] = bits.z;
    pack->word[3] = bits.w;
}

INLINE void SIZED(store_pack)(global STORED *first, const SIZED(pack) * pack)
{
    *(global uint4 *)first = (uint4)(pack->word[0], pack->word[1], pack->word[2], pack->word[3]);
}

#else

typedef union {
    STORED at[PACK];
    BITS(PACK_BYTES) bits;
} SIZED(pack);

INLINE void SIZED(load_pack)(SIZED(pack) * pack, global const STORED *first)
{
    pack->bits = ((global const SIZED(pack) *)first)->bits;
}

INLINE void SIZED(store_pack)(global STORED *first, const SIZED(pack) * pack)
{
    ((global SIZED(pack) *)first)->bits = pack->bits;
}

#endif
