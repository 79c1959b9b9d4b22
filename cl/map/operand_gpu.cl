// Template: how kernel NAME holds one parameter's part of a patch in registers. It calls load,
// then get and put for each element, and then store. A transposed operand moves by the patch's
// columns, so the registers do the transposing.
//
// Takes from C:
//   PACK             elements in a row of a patch, which one access can move
//   DEPTH            rows in a patch
//   PARAMETERS       the struct that the kernel takes
//   NUMBER           the parameter's place in the declaration, from 0
//   STORED           the type of its elements in memory
//   SEEN             their type in the body
//   IS_WRITTEN       1 if it is declared `out` or `inout`
//   COLUMN           its column of strides
//   MAY_BE_PROMOTED  1 if its array may have another type, as map/promoted.cl describes
//   BUFFER           which of the kernel's buffers holds it
//   WORD             where its words begin in the argument block
//   OWN(widen)       makes a SEEN of a STORED
//   OWN(narrow)      makes a STORED of a SEEN
// From declared/argument.cl:
//   OWN(type)        what the body sees for the parameter
//   OWN(start)       its array's first element
//   OWN(make_value)  makes a value that needs no load
// From declared/argument_pack_gpu.cl:
//   SIZED            names something of this parameter, for this kernel
// From declared/arguments.cl:
//   LOADS_ELEMENTS   1 if the body reads one element of an array at a time
//   STORES_ELEMENTS  1 if it writes one
//   OWN              names something of this parameter
//   argument_block   the words that hold scalars, offsets, shapes and small host arrays
//   buffer_set       all the kernel's buffers
//   FOLLOWS_OFFSET   1 for an index, or an array with "...": an offset gives its value
// From map/promoted.cl:
//   PROMOTED_BITS    holds a promoted element in its low bits
//   WITH_ITS_WIDTH   runs a statement with the format's width as a constant

typedef struct {
#if FOLLOWS_OFFSET
    index_t offset[DEPTH][PACK];
#else
    SIZED(pack) in[DEPTH], out[DEPTH];
#endif
} SIZED(registers);

// A scalar that is given for an array is held as its elements would be, unless that would round it.
#define HOLDS_SCALARS (sizeof(STORED) == sizeof(SEEN))

#if MAY_BE_PROMOTED

INLINE void SIZED(load_promoted)(STORED element[DEPTH][PACK], global const uchar *data, uint format,
                                 const OF_KERNEL(patch) * area, const PARAMETERS *p)
{
    PROMOTED_BITS bits[DEPTH][PACK];
    if (OF_KERNEL(in_packs)(area, ACROSS, NUMBER)) {
        index_t first[DEPTH];
        OF_KERNEL(locate_packs)(first, area, p, COLUMN, ACROSS, false);
        WITH_ITS_WIDTH(format, OF_KERNEL(load_promoted_packs)(bits, data, first, width))
    } else {
        index_t at[DEPTH][PACK];
        OF_KERNEL(locate_all)(at, area, p, COLUMN, false);
        WITH_ITS_WIDTH(format, OF_KERNEL(load_promoted)(bits, data, at, width))
    }
    OF_KERNEL(convert_promoted)(element, bits, format);
}

#endif

#if LOADS_ELEMENTS

// Loads the parts that are not whole packs across the patch.
INLINE void SIZED(gather)(STORED element[DEPTH][PACK], global const STORED *data,
                          const OF_KERNEL(patch) * area, const PARAMETERS *p)
{
    index_t first[DEPTH];
    if (OF_KERNEL(in_packs)(area, DOWN, NUMBER)) {
        OF_KERNEL(locate_packs)(first, area, p, COLUMN, DOWN, IS_WRITTEN);
        SIZED(pack) column[DEPTH];
        UNROLLED (i, DEPTH)
            SIZED(load_pack)(&column[i], data + first[i]);
        UNROLLED (k, DEPTH * PACK)
            element[k / PACK][k % PACK] = SIZED(element)(&column[k % DEPTH], k / DEPTH);
    } else if (!IS_WRITTEN && OF_KERNEL(repeats)(area, NUMBER)) {
        OF_KERNEL(locate_packs)(first, area, p, COLUMN, ACROSS, false);
        UNROLLED (k, DEPTH * PACK)
            element[k / PACK][k % PACK] = data[first[k / PACK]];
    } else {
        index_t at[DEPTH][PACK];
        OF_KERNEL(locate_all)(at, area, p, COLUMN, IS_WRITTEN);
        UNROLLED (k, DEPTH * PACK)
            element[k / PACK][k % PACK] = data[at[k / PACK][k % PACK]];
    }
}

#endif

INLINE void SIZED(load)(SIZED(registers) * held, const buffer_set *buffers,
                        const argument_block *given, const OF_KERNEL(patch) * area,
                        const PARAMETERS *p)
{
#if FOLLOWS_OFFSET
    OF_KERNEL(locate_all)(held->offset, area, p, COLUMN, false);
#elif LOADS_ELEMENTS
    STORED element[DEPTH][PACK];
    if (!IS_WRITTEN && is_carried(given, NUMBER)) {
        if (!HOLDS_SCALARS) return;
        UNROLLED (k, DEPTH * PACK)
            element[k / PACK][k % PACK] = OWN(narrow)(OWN(make_value)(buffers, given, 0));
#if MAY_BE_PROMOTED
    } else if (format_of(given, NUMBER)) {
        const uint format = format_of(given, NUMBER);
        global const uchar *data = promoted_start(buffers->of[BUFFER], given->word[WORD], format);
        SIZED(load_promoted)(element, data, format, area, p);
#endif
    } else if (OF_KERNEL(in_packs)(area, ACROSS, NUMBER)) {
        index_t first[DEPTH];
        OF_KERNEL(locate_packs)(first, area, p, COLUMN, ACROSS, IS_WRITTEN);
        UNROLLED (j, DEPTH)
            SIZED(load_pack)(&held->in[j], OWN(start)(buffers, given) + first[j]);
        return;
    } else {
        SIZED(gather)(element, OWN(start)(buffers, given), area, p);
    }
    UNROLLED (k, DEPTH * PACK)
        SIZED(set_element)(&held->in[k / PACK], k % PACK, element[k / PACK][k % PACK]);
#endif
}

INLINE OWN(type) SIZED(get)(const SIZED(registers) * held, const buffer_set *buffers,
                            const argument_block *given, int i, int j)
{
#if FOLLOWS_OFFSET
    return OWN(make_value)(buffers, given, held->offset[j][i]);
#else
#if LOADS_ELEMENTS
    if (IS_WRITTEN || HOLDS_SCALARS || !is_carried(given, NUMBER))
        return OWN(widen)(SIZED(element)(&held->in[j], i));
#endif
    return OWN(make_value)(buffers, given, 0);
#endif
}

INLINE void SIZED(put)(SIZED(registers) * held, int i, int j, const OWN(type) * value)
{
#if STORES_ELEMENTS
    SIZED(set_element)(&held->out[j], i, OWN(narrow)(*value));
#endif
}

INLINE void SIZED(store)(const SIZED(registers) * held, const buffer_set *buffers,
                         const argument_block *given, const OF_KERNEL(patch) * area,
                         const PARAMETERS *p)
{
#if STORES_ELEMENTS
    global STORED *data = OWN(start)(buffers, given);
    index_t first[DEPTH];
    if (OF_KERNEL(in_packs)(area, ACROSS, NUMBER)) {
        OF_KERNEL(locate_packs)(first, area, p, COLUMN, ACROSS, true);
        UNROLLED (j, DEPTH) {
            if (OF_KERNEL(has)(area, 0, j)) SIZED(store_pack)(data + first[j], &held->out[j]);
        }
    } else if (OF_KERNEL(in_packs)(area, DOWN, NUMBER)) {
        OF_KERNEL(locate_packs)(first, area, p, COLUMN, DOWN, true);
        UNROLLED (i, DEPTH) {
            SIZED(pack) column;
            UNROLLED (j, DEPTH)
                SIZED(set_element)(&column, j, SIZED(element)(&held->out[j], i));
            SIZED(store_pack)(data + first[i], &column);
        }
    } else {
        index_t at[DEPTH][PACK];
        OF_KERNEL(locate_all)(at, area, p, COLUMN, true);
        UNROLLED (k, DEPTH * PACK) {
            if (OF_KERNEL(has)(area, k % PACK, k / PACK))
                data[at[k / PACK][k % PACK]] = SIZED(element)(&held->out[k / PACK], k % PACK);
        }
    }
#endif
}
