// Template: PACK elements of one parameter, which kernel NAME can move in one access.
//
// Takes from C:
//   NAME        the kernel's name
//   PACK        elements in one access
//   STORED      the type of its elements in memory
//   STORED_BYTES  their width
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
#if PACK_BYTES >= 4
    uint word[PACK_BYTES / 4];
#endif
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

// By shifts, so that the compiler keeps narrow elements together in their words.
#if STORED_BYTES < 4 && PACK_BYTES >= 4

INLINE STORED SIZED(element)(const SIZED(pack) * pack, int i)
{
    return (STORED)(pack->word[i * STORED_BYTES / 4] >> i * STORED_BYTES % 4 * 8);
}

// Setting the first element of a word clears the rest.
INLINE void SIZED(set_element)(SIZED(pack) * pack, int i, STORED element)
{
    const int place = i * STORED_BYTES / 4, shift = i * STORED_BYTES % 4 * 8;
    pack->word[place] = (shift ? pack->word[place] : 0) | (uint)(BITS(STORED_BYTES))element
                                                              << shift;
}

#else

INLINE STORED SIZED(element)(const SIZED(pack) * pack, int i)
{
    return pack->at[i];
}

INLINE void SIZED(set_element)(SIZED(pack) * pack, int i, STORED element)
{
    pack->at[i] = element;
}

#endif
