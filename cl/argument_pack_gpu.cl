// Template: PACK elements of one parameter, which kernel NAME can move in one access.

// A name of both the kernel and the parameter.
#define HELD(name) JOIN(NAME, OWN(name))

typedef union {
    STORED at[PACK];
#if PACK * STORED_BYTES == 16
    bits16 bits;
#elif PACK * STORED_BYTES == 8
    bits8 bits;
#elif PACK * STORED_BYTES == 4
    bits4 bits;
#elif PACK * STORED_BYTES == 2
    bits2 bits;
#else
    bits1 bits;
#endif
} HELD(pack);
