// Template: how a row of lanes reads one parameter.
//
// Takes from C:
//   NUMBER           the parameter's place in the declaration, from 0
//   STORED           the type of its elements in memory
//   STORED_BYTES     their width
//   SEEN             their type in the body
//   COLUMN           its column of strides
//   OWN(widen)       makes a SEEN of a STORED
// From declared/argument.cl:
//   OWN(type)        what the body sees for the parameter
//   OWN(start)       its array's first element
//   OWN(make_value)  makes a value that needs no load
// From declared/arguments.cl:
//   LOADS_ELEMENTS   1 if the body reads one element of an array at a time
//   FOLLOWS_OFFSET   1 for an index, or an array with "...": an offset gives its value
//   OWN              names something of this parameter
// From map_reduce/map_reduce.cl:
//   source           where the elements come from

typedef STORED OWN(stored);

// Returns `count` neighbouring elements: where they lie if they are so already, else on the stage.
INLINE const STORED *OWN(gather)(STORED *stage, source input, const offsets *at, const long *step,
                                 long count, bool prefetches)
{
#if LOADS_ELEMENTS
    if (is_carried(input->given, NUMBER)) return stage;
    global const STORED *data = OWN(start)(&input->buffers, input->given) + at->of[COLUMN];
    const long own_step = step[COLUMN];
    if (own_step == 1) {
#ifdef RUNS_ON_CPU
#pragma unroll 1
        for (long byte = 0; prefetches && byte < count * STORED_BYTES; byte += LINE_BYTES)
            PREFETCH((size_t)data + AHEAD_BYTES + byte);
        return (const STORED *)(size_t)data; // All memory is of one kind here.
#else
        for (long lane = 0; lane < count; lane++)
            stage[lane] = data[lane];
#endif
    } else if (own_step == 0) {
        const STORED repeated = *data;
        VECTORISED
        for (long lane = 0; lane < count; lane++)
            stage[lane] = repeated;
    } else {
#pragma unroll 2
        for (long lane = 0; lane < count; lane++)
            stage[lane] = data[lane * own_step];
    }
#endif
    return stage;
}

INLINE OWN(type)
    OWN(get)(const STORED *row, source input, const offsets *at, const long *step, long lane)
{
#if LOADS_ELEMENTS
    const SEEN loaded = OWN(widen)(row[lane]);
    const SEEN scalar = OWN(make_value)(&input->buffers, input->given, 0);
    return is_carried(input->given, NUMBER) ? scalar : loaded;
#else
    return OWN(make_value)(&input->buffers, input->given,
                           FOLLOWS_OFFSET ? at->of[COLUMN] + lane * step[COLUMN] : 0);
#endif
}

INLINE bool OWN(is_contiguous)(source input, const long *step)
{
#if LOADS_ELEMENTS
    return !is_carried(input->given, NUMBER) && step[COLUMN] == 1;
#else
    return true;
#endif
}

// The rest are for a parameter that is contiguous.
INLINE global const STORED *OWN(row)(source input, const offsets *at)
{
#if LOADS_ELEMENTS
    return OWN(start)(&input->buffers, input->given) + at->of[COLUMN];
#else
    return 0;
#endif
}

INLINE OWN(type) OWN(read)(global const STORED *row, source input, const offsets *at,
                           const long *advance, long round, const long *step, long lane)
{
#if LOADS_ELEMENTS
    return OWN(widen)(row[round * advance[COLUMN] + lane]);
#else
    return OWN(make_value)(
        &input->buffers, input->given,
        FOLLOWS_OFFSET ? at->of[COLUMN] + round * advance[COLUMN] + lane * step[COLUMN] : 0);
#endif
}

INLINE void OWN(fetch_ahead)(global const STORED *row, const long *advance, long round)
{
#if LOADS_ELEMENTS
    PREFETCH((size_t)(row + round * advance[COLUMN]) + AHEAD_BYTES);
    PREFETCH((size_t)(row + round * advance[COLUMN]) + AHEAD_BYTES + LINE_BYTES);
#endif
}
