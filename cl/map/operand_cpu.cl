// Template: how one parameter's part of a patch reaches its stage, in row-major order, and leaves
// it. The kernel calls load, then get and put for each element, and then store.
//
// Takes from C:
//   NUMBER           the parameter's place in the declaration, from 0
//   STORED           the type of its elements in memory
//   STORED_BYTES     their width
//   SEEN             their type in the body
//   IS_PLAIN         1 if the body sees one element of an array at a time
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
// From declared/arguments.cl:
//   LOADS_ELEMENTS   1 if the body reads one element of an array at a time
//   STORES_ELEMENTS  1 if it writes one
//   FOLLOWS_OFFSET   1 for an index, or an array with "...": an offset gives its value
//   OWN              names something of this parameter
//   argument_block   the words that hold scalars, offsets, shapes and small host arrays
//   buffer_set       all the kernel's buffers
// From map/map.cl:
//   map_parameters   the header and the axes
//   patch            the rectangle of elements that a work-item handles at once
// From map/stage_cpu.cl:
//   sheet            one parameter's part of a patch

// A stage holds elements, or else the offsets that make_value turns into values.
#if IS_PLAIN
typedef STORED OWN(staged);
#else
typedef long OWN(staged);
#endif

#if LOADS_ELEMENTS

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

#if STORES_ELEMENTS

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
INLINE const OWN(staged) * OWN(load)(OWN(staged) * stage, sheet *staged, const buffer_set *buffers,
                                     const argument_block *given, const map_parameters *p,
                                     const patch *area)
{
#if LOADS_ELEMENTS
    if (is_carried(given, NUMBER)) return stage;
    const sheet part = sheet_of(area, p, COLUMN);
#if MAY_BE_PROMOTED
    const uint format = format_of(given, NUMBER);
    if (format) {
        if (!is_staged(staged, &part))
            gather_promoted(stage, promoted_start(buffers->of[BUFFER], given->word[WORD], format),
                            &part, format);
        return stage;
    }
#endif
    global const STORED *data = OWN(start)(buffers, given) + part.first;
#ifdef RUNS_ON_CPU
    // A CPU has one address space, so the body can read a run where it lies.
    if (part.rows == 1 && part.step == 1) return (const STORED *)(size_t)data;
#endif
    if (!is_staged(staged, &part)) OWN(gather)(stage, data, &part);
#elif FOLLOWS_OFFSET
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
#if LOADS_ELEMENTS
    const SEEN loaded = OWN(widen)(stage[k]), scalar = OWN(make_value)(buffers, given, 0);
    return !IS_WRITTEN && is_carried(given, NUMBER) ? scalar : loaded;
#elif FOLLOWS_OFFSET
    return OWN(make_value)(buffers, given, stage[k]);
#else
    return OWN(make_value)(buffers, given, 0);
#endif
}

INLINE void OWN(put)(OWN(staged) * stage, long k, const OWN(type) * value)
{
#if STORES_ELEMENTS
    stage[k] = OWN(narrow)(*value);
#endif
}

INLINE void OWN(store)(const OWN(staged) * stage, const buffer_set *buffers,
                       const argument_block *given, const map_parameters *p, const patch *area)
{
#if STORES_ELEMENTS
    const sheet part = sheet_of(area, p, COLUMN);
    global STORED *data = OWN(start)(buffers, given) + part.first;
    OWN(scatter)(data, stage, &part, p->head.streamed >> NUMBER & 1);
#endif
}
