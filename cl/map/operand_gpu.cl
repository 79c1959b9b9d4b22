// Template: how kernel NAME holds one parameter's values, for DEPTH rows of PACK elements.

typedef struct {
    STORED at[DEPTH][PACK];
} HELD(held);

#if IS_PLAIN

INLINE bool HELD(is_packed)(const patch *own, int side)
{
    return (own->packed[side] >> NUMBER & 1) && own->left[ACROSS] == PACK &&
           own->left[DOWN] == DEPTH;
}

#endif

INLINE void HELD(load)(HELD(held) * held, const buffer_set *buffers, const argument_block *given,
                       const patch *own)
{
#if IS_PLAIN && IS_READ
    if (!IS_WRITTEN && is_carried(given, NUMBER)) return;
    global const STORED *data = OWN(start)(buffers, given);
    HELD(pack) pack;
    if (HELD(is_packed)(own, ACROSS)) {
        UNROLLED (j, DEPTH) {
            HELD(load_pack)(&pack, data + offset_in(own, COLUMN, 0, j));
            UNROLLED (i, PACK)
                held->at[j][i] = pack.at[i];
        }
    } else if (DEPTH > 1 && HELD(is_packed)(own, DOWN)) {
        UNROLLED (i, PACK) {
            HELD(load_pack)(&pack, data + offset_in(own, COLUMN, i, 0));
            UNROLLED (j, DEPTH)
                held->at[j][i] = pack.at[j];
        }
    } else {
        // Places past the edge repeat the last element, so that loads need no test.
        UNROLLED (j, DEPTH) {
            UNROLLED (i, PACK)
                held->at[j][i] = data[offset_in(own, COLUMN, min((index_t)i, own->left[ACROSS] - 1),
                                                min((index_t)j, own->left[DOWN] - 1))];
        }
    }
#endif
}

INLINE OWN(type) HELD(get)(const HELD(held) * held, const buffer_set *buffers,
                           const argument_block *given, const patch *own, int i, int j)
{
#if IS_PLAIN && IS_READ
    if (IS_WRITTEN || !is_carried(given, NUMBER)) return OWN(widen)(held->at[j][i]);
#endif
    return OWN(given)(buffers, given, IS_MAPPED ? offset_in(own, COLUMN, i, j) : 0);
}

INLINE void HELD(put)(HELD(held) * held, int i, int j, const OWN(type) * value)
{
#if IS_PLAIN && IS_WRITTEN
    held->at[j][i] = OWN(narrow)(*value);
#endif
}

INLINE void HELD(store)(const HELD(held) * held, const buffer_set *buffers,
                        const argument_block *given, const patch *own)
{
#if IS_PLAIN && IS_WRITTEN
    global STORED *data = OWN(start)(buffers, given);
    HELD(pack) pack;
    if (HELD(is_packed)(own, ACROSS)) {
        UNROLLED (j, DEPTH) {
            UNROLLED (i, PACK)
                pack.at[i] = held->at[j][i];
            HELD(store_pack)(data + offset_in(own, COLUMN, 0, j), &pack);
        }
    } else if (DEPTH > 1 && HELD(is_packed)(own, DOWN)) {
        UNROLLED (i, PACK) {
            UNROLLED (j, DEPTH)
                pack.at[j] = held->at[j][i];
            HELD(store_pack)(data + offset_in(own, COLUMN, i, 0), &pack);
        }
    } else {
        UNROLLED (j, DEPTH) {
            UNROLLED (i, PACK) {
                if (i < own->left[ACROSS] && j < own->left[DOWN])
                    data[offset_in(own, COLUMN, i, j)] = held->at[j][i];
            }
        }
    }
#endif
}
