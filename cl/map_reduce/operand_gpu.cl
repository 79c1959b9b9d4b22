// Template: how kernel NAME reads one parameter for LOADS packs. A pack lies along `stride`.

INLINE void HELD(load)(HELD(pack) * held, source input, const offsets *at, const long *stride,
                       uint packed)
{
#if IS_PLAIN && IS_READ
    if (is_carried(input->given, NUMBER)) return;
    global const STORED *data = OWN(start)(&input->buffers, input->given);
    if (PACK > 1 && packed >> NUMBER & 1) {
        UNROLLED (j, LOADS)
            HELD(load_pack)(&held[j], data + at[j].of[COLUMN]);
        return;
    }
    UNROLLED (j, LOADS) {
        UNROLLED (k, PACK)
            held[j].at[k] = data[at[j].of[COLUMN] + k * (index_t)stride[COLUMN]];
    }
#endif
}

// `value` holds what needs no load, at offset 0.
INLINE void HELD(get)(OWN(type) * value, const HELD(pack) * held, source input, const offsets *at,
                      const long *stride, int k)
{
#if IS_PLAIN && IS_READ
    if (!is_carried(input->given, NUMBER)) *value = OWN(widen)(held->at[k]);
#elif IS_MAPPED && !IS_PLAIN
    *value =
        OWN(given)(&input->buffers, input->given, at->of[COLUMN] + k * (index_t)stride[COLUMN]);
#endif
}
