// Template: loading and converting a promoted input's part of kernel NAME's patch. Each choice of a
// width or a kind is made once for all of its elements.
//
// Takes from C:
//   PACK             elements in a row of a patch, which one access can move
//   DEPTH            rows in a patch
//   COMMON           the type, in memory, that the program computes in
//   COMMON_BYTES     the width of its real part
// From map/promoted.cl:
//   PROMOTED_BITS    holds a promoted element in its low bits
//   IS_FLOAT_FORMAT  whether an input of that format holds floats

#ifdef COMMON

INLINE ulong2 OF_KERNEL(load_promoted_pack)(global const uchar *first, int width)
{
    if (PACK * width == VECTOR_BYTES) return *(global const ulong2 *)first;
    if (PACK * width == 8) return (ulong2)(*(global const ulong *)first, 0);
    return (ulong2)(load_promoted(first, 0, PACK * width), 0);
}

INLINE void OF_KERNEL(load_promoted_packs)(PROMOTED_BITS bits[DEPTH][PACK],
                                           global const uchar *data, const index_t *first,
                                           int width)
{
    ulong2 pack[DEPTH];
    UNROLLED (j, DEPTH)
        pack[j] = OF_KERNEL(load_promoted_pack)(data + (long)first[j] * width, width);
    UNROLLED (k, DEPTH * PACK) {
        const int byte = k % PACK * width;
        const ulong word = byte < 8 ? pack[k / PACK].x : pack[k / PACK].y;
        bits[k / PACK][k % PACK] = word >> byte % 8 * 8 & ULONG_MAX >> (64 - 8 * width);
    }
}

INLINE void OF_KERNEL(load_promoted)(PROMOTED_BITS bits[DEPTH][PACK], global const uchar *data,
                                     index_t at[DEPTH][PACK], int width)
{
    UNROLLED (k, DEPTH * PACK)
        bits[k / PACK][k % PACK] = load_promoted(data, at[k / PACK][k % PACK], width);
}

#define CONVERT_EACH(from, how)                                                                    \
    UNROLLED (k, DEPTH * PACK)                                                                     \
    held[k / PACK][k % PACK] = from(bits[k / PACK][k % PACK], how)

INLINE void OF_KERNEL(convert_promoted)(COMMON held[DEPTH][PACK], PROMOTED_BITS bits[DEPTH][PACK],
                                        uint format)
{
    if (IS_FLOAT_FORMAT(format)) {
        if ((format & FORMAT_WIDTH) == 2)
            CONVERT_EACH(from_float, 2);
        else
            CONVERT_EACH(from_float, max(format & FORMAT_WIDTH, 4U));
    } else if (format & FORMAT_SIGNED) {
        CONVERT_EACH(from_signed, format);
    } else {
        CONVERT_EACH(from_unsigned, format);
    }
}

#endif
