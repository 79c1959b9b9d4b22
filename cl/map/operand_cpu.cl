// Template: how one parameter's values reach a block's stage, in row-major order, and leave it.

#if IS_PLAIN
typedef STORED OWN(staged);
#else
typedef long OWN(staged); // An offset in the parameter's column.
#endif

#if IS_PLAIN && IS_READ

static __attribute__((noinline)) void OWN(gather)(STORED *stage, global const STORED *data,
                                                  const sheet *from)
{
    const sheet own = *from;
    if (lies_by_columns(&own)) {
#pragma unroll 1
        for (long i = 0; i < own.length; i++, data += own.step) {
            for (long j = 0; j < own.rows; j += LINE_BYTES / STORED_BYTES)
                PREFETCH(data + j * own.row_step + own.ahead);
#pragma unroll 8
            for (long j = 0; j < own.rows; j++)
                stage[j * own.length + i] = data[j * own.row_step];
        }
        return;
    }
#pragma unroll 1
    for (long j = 0; j < own.rows; j++, data += own.row_step, stage += own.length) {
        long i = 0;
        if (own.step == 1)
            i = read_lines(stage, data, own.length * STORED_BYTES, own.ahead * STORED_BYTES) /
                STORED_BYTES;
        if (own.step == 0) {
            const STORED repeated = *data;
            VECTORISED
            for (; i < own.length; i++)
                stage[i] = repeated;
        }
#pragma unroll 1
        for (; i < own.length; i++)
            stage[i] = data[i * own.step];
    }
}

#endif

#if IS_PLAIN && IS_WRITTEN

static __attribute__((noinline)) void OWN(scatter)(global STORED *data, const STORED *stage,
                                                   const sheet *to, bool streams)
{
    const sheet own = *to;
    if (lies_by_columns(&own)) {
#pragma unroll 1
        for (long i = 0; i < own.length; i++, data += own.step) {
#pragma unroll 4
            for (long j = 0; j < own.rows; j++)
                data[j * own.row_step] = stage[j * own.length + i];
        }
        return;
    }
#pragma unroll 1
    for (long j = 0; j < own.rows; j++, data += own.row_step, stage += own.length) {
        long i = 0;
        if (own.step == 1)
            i = write_lines(data, stage, own.length * STORED_BYTES, streams) / STORED_BYTES;
#pragma unroll 1
        for (; i < own.length; i++)
            data[i * own.step] = stage[i];
    }
}

#endif

// Returns where the block's values are.
INLINE const OWN(staged) * OWN(load)(OWN(staged) * stage, const buffer_set *buffers,
                                     const argument_block *given, const map_parameters *p,
                                     const patch *block)
{
#if IS_PLAIN && IS_READ
    if (is_carried(given, NUMBER)) return stage;
    const sheet own = sheet_of(block, p, COLUMN);
    global const STORED *data = OWN(start)(buffers, given) + own.first;
    if (READS_IN_PLACE && own.rows == 1 && own.step == 1) return (const STORED *)(size_t)data;
    OWN(gather)(stage, data, &own);
#elif IS_MAPPED && !IS_PLAIN
    const sheet own = sheet_of(block, p, COLUMN);
    for (long j = 0; j < own.rows; j++) {
        VECTORISED
        for (long i = 0; i < own.length; i++)
            stage[j * own.length + i] = own.first + j * own.row_step + i * own.step;
    }
#endif
    return stage;
}

INLINE OWN(type) OWN(get)(const OWN(staged) * stage, const buffer_set *buffers,
                          const argument_block *given, long k)
{
#if IS_PLAIN && IS_READ
    const SEEN loaded = OWN(widen)(stage[k]), scalar = OWN(given)(buffers, given, 0);
    return !IS_WRITTEN && is_carried(given, NUMBER) ? scalar : loaded;
#elif IS_MAPPED && !IS_PLAIN
    return OWN(given)(buffers, given, stage[k]);
#else
    return OWN(given)(buffers, given, 0);
#endif
}

INLINE void OWN(put)(OWN(staged) * stage, long k, const OWN(type) * value)
{
#if IS_PLAIN && IS_WRITTEN
    stage[k] = OWN(narrow)(*value);
#endif
}

INLINE void OWN(store)(const OWN(staged) * stage, const buffer_set *buffers,
                       const argument_block *given, const map_parameters *p, const patch *block)
{
#if IS_PLAIN && IS_WRITTEN
    const sheet own = sheet_of(block, p, COLUMN);
    OWN(scatter)
    (OWN(start)(buffers, given) + own.first, stage, &own, p->head.streamed >> NUMBER & 1);
#endif
}
