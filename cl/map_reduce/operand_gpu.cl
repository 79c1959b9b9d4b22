// Template: how kernel NAME reads one parameter for LOADS packs. A pack lies along `stride`.
//
// Takes from C:
//   PACK             elements in one access
//   NUMBER           the parameter's place in the declaration, from 0
//   STORED           the type of its elements in memory
//   COLUMN           its column of strides
//   LOADS            packs that a work-item computes at once
//   OWN(widen)       makes a SEEN of a STORED
// From declared/argument.cl:
//   OWN(type)        what the body sees for the parameter
//   OWN(start)       its array's first element
//   OWN(make_value)  makes a value that needs no load
// From declared/argument_pack_gpu.cl:
//   SIZED            names something of this parameter, for this kernel
// From declared/arguments.cl:
//   LOADS_ELEMENTS   1 if the body reads one element of an array at a time
//   FOLLOWS_OFFSET   1 for an index, or an array with "...": an offset gives its value
//   OWN              names something of this parameter
// From map_reduce/map_reduce.cl:
//   source           where the elements come from

INLINE void SIZED(load)(SIZED(pack) * held, source input, const offsets *at, const long *stride,
                        uint in_packs)
{
#if LOADS_ELEMENTS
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
#if LOADS_ELEMENTS
    if (!is_carried(input->given, NUMBER)) *value = OWN(widen)(held->at[k]);
#elif FOLLOWS_OFFSET
    *value = OWN(make_value)(&input->buffers, input->given,
                             at->of[COLUMN] + k * (index_t)stride[COLUMN]);
#endif
}
