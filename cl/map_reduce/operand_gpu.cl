// Template: how kernel NAME reads one parameter for LOADS packs. A pack lies along `stride`.

INLINE void SIZED(load)(SIZED(pack) * held, source input, const offsets *at, const long *stride,
                        uint in_packs)
{
#if IS_PLAIN && IS_READ
    if (is_carried(input->given, NUMBER)) return;
    global const STORED *data = OWN(start)(&input->buffers, input->given);
    if (PACK > 1 && in_packs >> NUMBER & 1) {
        UNROLLED (j, LOADS)
            SIZED(load_pack)(&held[j], data + at[j].of[COLUMN]);
        return;
    }
    UNROLLED (j, LOADS) {
        UNROLLED (k, PACK)
            held[j].at[k] = data[at[j].of[COLUMN] + k * (index_t)stride[COLUMN]];
    }
#endif
}

// `value` holds what needs no load, at offset 0.
INLINE void SIZED(get)(OWN(type) * value, const SIZED(pack) * held, source input, const offsets *at,
                       const long *stride, int k)
{
#if IS_PLAIN && IS_READ
    if (!is_carried(input->given, NUMBER)) *value = OWN(widen)(held->at[k]);
#elif IS_MAPPED && !IS_PLAIN
    *value = OWN(make_value)(&input->buffers, input->given,
                             at->of[COLUMN] + k * (index_t)stride[COLUMN]);
#endif
}
