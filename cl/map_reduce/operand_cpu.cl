// Template: how a row of lanes reads one parameter.

typedef STORED OWN(stored);

// Returns `count` neighbouring elements: where they lie if they are so already, else on the stage.
INLINE const STORED *OWN(line_up)(STORED *stage, source input, const offsets *at, const long *step,
                                  long count, bool prefetches)
{
#if IS_PLAIN && IS_READ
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
#if IS_PLAIN && IS_READ
    const SEEN loaded = OWN(widen)(row[lane]);
    const SEEN scalar = OWN(make_value)(&input->buffers, input->given, 0);
    return is_carried(input->given, NUMBER) ? scalar : loaded;
#elif IS_MAPPED
    return OWN(make_value)(&input->buffers, input->given, at->of[COLUMN] + lane * step[COLUMN]);
#else
    return OWN(make_value)(&input->buffers, input->given, 0);
#endif
}

INLINE bool OWN(is_contiguous)(source input, const long *step)
{
#if IS_PLAIN && IS_READ
    return !is_carried(input->given, NUMBER) && step[COLUMN] == 1;
#else
    return true;
#endif
}

// The rest are for a parameter that is contiguous.
INLINE global const STORED *OWN(row)(source input, const offsets *at)
{
#if IS_PLAIN && IS_READ
    return OWN(start)(&input->buffers, input->given) + at->of[COLUMN];
#else
    return 0;
#endif
}

INLINE OWN(type) OWN(read)(global const STORED *row, source input, const offsets *at,
                           const long *advance, long round, const long *step, long lane)
{
#if IS_PLAIN && IS_READ
    return OWN(widen)(row[round * advance[COLUMN] + lane]);
#elif IS_MAPPED
    return OWN(make_value)(&input->buffers, input->given,
                           at->of[COLUMN] + round * advance[COLUMN] + lane * step[COLUMN]);
#else
    return OWN(make_value)(&input->buffers, input->given, 0);
#endif
}

INLINE void OWN(fetch_ahead)(global const STORED *row, const long *advance, long round)
{
#if IS_PLAIN && IS_READ
    PREFETCH((size_t)(row + round * advance[COLUMN]) + AHEAD_BYTES);
    PREFETCH((size_t)(row + round * advance[COLUMN]) + AHEAD_BYTES + LINE_BYTES);
#endif
}
