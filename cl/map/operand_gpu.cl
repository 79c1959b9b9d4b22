// Template: how kernel NAME holds one parameter's part of a patch in registers. It calls load and
// convert, then get and put for each element, and then store. A transposed operand moves by the
// patch's columns, so the registers do the transposing.
//
// Takes from C:
//   PACK             elements in a row of a patch, which one access can move
//   DEPTH            rows in a patch
//   NUMBER           the parameter's place in the declaration, from 0
//   STORED           the type of its elements in memory
//   IS_MAPPED        1 if it has a column of strides: it is plain, an index, or an array with "..."
//   IS_WRITTEN       1 if it is declared `out` or `inout`
//   COLUMN           its column of strides
//   MAY_BE_PROMOTED   1 if its array may have another type, as map/promoted.cl describes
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
// From map/map.cl:
//   patch            the rectangle of elements that a work-item handles at once

typedef struct {
    STORED at[DEPTH][PACK];
} SIZED(registers);

// Places past the edge repeat the last element, so that loads need no test.
INLINE index_t SIZED(offset)(const patch *area, int i, int j)
{
    return offset_in(area, COLUMN, min((index_t)i, area->left[ACROSS] - 1),
                     min((index_t)j, area->left[DOWN] - 1));
}

INLINE void SIZED(load)(SIZED(registers) * held, const buffer_set *buffers,
                        const argument_block *given, const patch *area)
{
#if LOADS_ELEMENTS
    if (!IS_WRITTEN && is_carried(given, NUMBER)) return;
#if MAY_BE_PROMOTED
    const uint format = format_of(given, NUMBER);
    if (format && (format & FORMAT_WIDTH) < sizeof(STORED)) {
        UNROLLED (j, DEPTH) {
            UNROLLED (i, PACK)
                held->at[j][i] = load_promoted(buffers->of[BUFFER], given->word[WORD],
                                               SIZED(offset)(area, i, j), format);
        }
        return;
    }
#endif
    global const STORED *data = OWN(start)(buffers, given);
    SIZED(pack) pack;
    if (moves_in_packs(area, ACROSS, NUMBER, PACK, DEPTH)) {
        UNROLLED (j, DEPTH) {
            SIZED(load_pack)(&pack, data + offset_in(area, COLUMN, 0, j));
            UNROLLED (i, PACK)
                held->at[j][i] = pack.at[i];
        }
    } else if (DEPTH > 1 && moves_in_packs(area, DOWN, NUMBER, PACK, DEPTH)) {
        UNROLLED (i, PACK) {
            SIZED(load_pack)(&pack, data + offset_in(area, COLUMN, i, 0));
            UNROLLED (j, DEPTH)
                held->at[j][i] = pack.at[j];
        }
    } else {
        UNROLLED (j, DEPTH) {
            UNROLLED (i, PACK)
                held->at[j][i] = data[SIZED(offset)(area, i, j)];
        }
    }
#endif
}

// Apart from the load, so that the loads of all parameters are under way before any is waited for.
INLINE void SIZED(convert)(SIZED(registers) * held, const argument_block *given, const patch *area)
{
#if MAY_BE_PROMOTED
    const uint format = format_of(given, NUMBER);
    if (!format) return;
    UNROLLED (j, DEPTH) {
        UNROLLED (i, PACK)
            held->at[j][i] = convert_promoted(held->at[j][i], given->word[WORD],
                                              SIZED(offset)(area, i, j), format);
    }
#endif
}

INLINE OWN(type) SIZED(get)(const SIZED(registers) * held, const buffer_set *buffers,
                            const argument_block *given, const patch *area, int i, int j)
{
#if LOADS_ELEMENTS
    if (IS_WRITTEN || !is_carried(given, NUMBER)) return OWN(widen)(held->at[j][i]);
#endif
    return OWN(make_value)(buffers, given, IS_MAPPED ? offset_in(area, COLUMN, i, j) : 0);
}

INLINE void SIZED(put)(SIZED(registers) * held, int i, int j, const OWN(type) * value)
{
#if STORES_ELEMENTS
    held->at[j][i] = OWN(narrow)(*value);
#endif
}

INLINE void SIZED(store)(const SIZED(registers) * held, const buffer_set *buffers,
                         const argument_block *given, const patch *area)
{
#if STORES_ELEMENTS
    global STORED *data = OWN(start)(buffers, given);
    SIZED(pack) pack;
    if (moves_in_packs(area, ACROSS, NUMBER, PACK, DEPTH)) {
        UNROLLED (j, DEPTH) {
            UNROLLED (i, PACK)
                pack.at[i] = held->at[j][i];
            SIZED(store_pack)(data + offset_in(area, COLUMN, 0, j), &pack);
        }
    } else if (DEPTH > 1 && moves_in_packs(area, DOWN, NUMBER, PACK, DEPTH)) {
        UNROLLED (i, PACK) {
            UNROLLED (j, DEPTH)
                pack.at[j] = held->at[j][i];
            SIZED(store_pack)(data + offset_in(area, COLUMN, i, 0), &pack);
        }
    } else {
        UNROLLED (j, DEPTH) {
            UNROLLED (i, PACK) {
                if (i < area->left[ACROSS] && j < area->left[DOWN])
                    data[offset_in(area, COLUMN, i, j)] = held->at[j][i];
            }
        }
    }
#endif
}
