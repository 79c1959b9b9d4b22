// Template: how one parameter's part of a patch reaches its stage, in row-major order, and leaves
// it. The kernel calls load, then get and put for each element, and then store.
//
// Takes from C:
//   NUMBER           the parameter's place in the declaration, from 0
//   STORED           the type of its elements in memory
//   STORED_BYTES     their width
//   SEEN             their type in the body
//   IS_PLAIN         1 if the body sees one element of an array at a time
//   IS_MAPPED        1 if it has a column of strides: it is plain, an index, or an array with "..."
//   IS_READ          1 unless it is declared `out`
//   IS_WRITTEN       1 if it is declared `out` or `inout`
//   COLUMN           its column of strides
//   OWN(widen)       makes a SEEN of a STORED
//   OWN(narrow)      makes a STORED of a SEEN
// From declared/argument.cl:
//   OWN(type)        what the body sees for the parameter
//   OWN(start)       its array's first element
//   OWN(make_value)  makes a value that needs no load
// From declared/arguments.cl:
//   OWN              names something of this parameter
//   argument_block   the words that hold scalars, offsets, shapes and small host arrays
//   buffer_set       all the kernel's buffers
// From map/map.cl:
//   map_parameters   the header and the axes
//   patch            the rectangle of elements that a work-item handles at once
// From map/stage_cpu.cl:
//   sheet            one parameter's part of a patch
//   READS_IN_PLACE   1 if a contiguous input needs no stage

#if IS_PLAIN
typedef STORED OWN(staged);
#else
typedef long OWN(staged); // An offset in the parameter's column.
#endif

#if IS_PLAIN && IS_READ

static __attribute__((noinline)) void OWN(gather)(STORED *stage, global const STORED *data,
                                                  const sheet *from)
{
    const sheet part = *from;
    if (lies_by_columns(&part)) {
#pragma unroll 1
        for (long i = 0; i < part.length; i++, data += part.step) {
            for (long j = 0; j < part.rows; j += LINE_BYTES / STORED_BYTES)
                PREFETCH(data + j * part.row_step + part.ahead);
#pragma unroll 8
            for (long j = 0; j < part.rows; j++)
                stage[j * part.length + i] = data[j * part.row_step];
        }
        return;
    }
#pragma unroll 1
    for (long j = 0; j < part.rows; j++, data += part.row_step, stage += part.length) {
        long i = 0;
        if (part.step == 1)
            i = read_lines(stage, data, part.length * STORED_BYTES, part.ahead * STORED_BYTES) /
                STORED_BYTES;
        if (part.step == 0) {
            const STORED repeated = *data;
            VECTORISED
            for (; i < part.length; i++)
                stage[i] = repeated;
        }
#pragma unroll 1
        for (; i < part.length; i++)
            stage[i] = data[i * part.step];
    }
}

#endif

#if IS_PLAIN && IS_WRITTEN

static __attribute__((noinline)) void OWN(scatter)(global STORED *data, const STORED *stage,
                                                   const sheet *to, bool streams)
{
    const sheet part = *to;
    if (lies_by_columns(&part)) {
#pragma unroll 1
        for (long i = 0; i < part.length; i++, data += part.step) {
#pragma unroll 4
            for (long j = 0; j < part.rows; j++)
                data[j * part.row_step] = stage[j * part.length + i];
        }
        return;
    }
#pragma unroll 1
    for (long j = 0; j < part.rows; j++, data += part.row_step, stage += part.length) {
        long i = 0;
        if (part.step == 1)
            i = write_lines(data, stage, part.length * STORED_BYTES, streams) / STORED_BYTES;
#pragma unroll 1
        for (; i < part.length; i++)
            data[i * part.step] = stage[i];
    }
}

#endif

// Returns where the patch's values are.
INLINE const OWN(staged) * OWN(load)(OWN(staged) * stage, const buffer_set *buffers,
                                     const argument_block *given, const map_parameters *p,
                                     const patch *area)
{
#if IS_PLAIN && IS_READ
    if (is_carried(given, NUMBER)) return stage;
    const sheet part = sheet_of(area, p, COLUMN);
    global const STORED *data = OWN(start)(buffers, given) + part.first;
    if (READS_IN_PLACE && part.rows == 1 && part.step == 1) return (const STORED *)(size_t)data;
    OWN(gather)(stage, data, &part);
#elif IS_MAPPED && !IS_PLAIN
    const sheet part = sheet_of(area, p, COLUMN);
    for (long j = 0; j < part.rows; j++) {
        VECTORISED
        for (long i = 0; i < part.length; i++)
            stage[j * part.length + i] = part.first + j * part.row_step + i * part.step;
    }
#endif
    return stage;
}

INLINE OWN(type) OWN(get)(const OWN(staged) * stage, const buffer_set *buffers,
                          const argument_block *given, long k)
{
#if IS_PLAIN && IS_READ
    const SEEN loaded = OWN(widen)(stage[k]), scalar = OWN(make_value)(buffers, given, 0);
    return !IS_WRITTEN && is_carried(given, NUMBER) ? scalar : loaded;
#elif IS_MAPPED && !IS_PLAIN
    return OWN(make_value)(buffers, given, stage[k]);
#else
    return OWN(make_value)(buffers, given, 0);
#endif
}

INLINE void OWN(put)(OWN(staged) * stage, long k, const OWN(type) * value)
{
#if IS_PLAIN && IS_WRITTEN
    stage[k] = OWN(narrow)(*value);
#endif
}

INLINE void OWN(store)(const OWN(staged) * stage, const buffer_set *buffers,
                       const argument_block *given, const map_parameters *p, const patch *area)
{
#if IS_PLAIN && IS_WRITTEN
    const sheet part = sheet_of(area, p, COLUMN);
    OWN(scatter)
    (OWN(start)(buffers, given) + part.first, stage, &part, p->head.streamed >> NUMBER & 1);
#endif
}
