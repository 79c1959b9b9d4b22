// The kernel for short lines, which go through a network NETWORK_LANES at a time.
//
// Takes from C:
//   NAME, INDEXED
// From sort/compact.cl, sort/runs_cpu.cl and sort/network_cpu.cl:
//   COMPACT, bench, load_run, break_ties, store_run, row_t, ROW_AT, sort_rows

#define ENTRY_AT(rows, row, lane) ((global uint *)&ROW_AT(rows, row))[lane]

typedef struct {
    place from[NETWORK_LANES], to[NETWORK_LANES];
    int count;
} lane_lines;

#if COMPACT

INLINE void sort_together(global row_t *rows, global char *memory, const lane_lines *lines,
                          const sort_parameters *p)
{
    const long length = p->length;
    const key_order order = p->order;
    global uint *elements = (global uint *)memory;
    for (int lane = 0; lane < lines->count; lane++) {
        const place from = lines->from[lane];
        global uint *own = elements + lane * p->room;
        for (long i = 0; i < length; i++)
            own[i] = from.keys[i * from.key_step];
        for (long i = 0; i < length; i++)
            ENTRY_AT(rows, i, lane) =
                order.infinity ? compact_float(own[i], i, order) : own[i] ^ (uint)order.flip;
    }
    sort_rows(rows, (length + NETWORK_ROWS - 1) & -NETWORK_ROWS);
    for (int lane = 0; lane < lines->count; lane++) {
        const place to = lines->to[lane];
        global const uint *own = elements + lane * p->room;
        for (long i = 0; i < length; i++) {
            const uint key = ENTRY_AT(rows, i, lane);
            to.keys[i * to.key_step] = !order.infinity                   ? key ^ (uint)order.flip
                                       : is_ambiguous(magnitude_of(key)) ? own[key % POSITIONS]
                                                                         : expand_float(key, order);
        }
    }
}

#else

// An entry is a prefix above a position.
INLINE void sort_together(global row_t *rows, global char *memory, const lane_lines *lines,
                          const sort_parameters *p)
{
    const int length = p->length, position_bits = 32 - clz(length - 1);
    const long bench_bytes = p->room * (2 * WIDTH + 8);
    span spans[NETWORK_LANES];
    for (int lane = 0; lane < lines->count; lane++) {
        const bench b = lay_out_bench(memory + lane * bench_bytes, p->room);
        const span all = spans[lane] = load_run(&b, &lines->from[lane], 0, length, p->order);
        const int shift = prefix_shift(all, 32 - position_bits);
        for (long i = 0; i < length; i++)
            ENTRY_AT(rows, i, lane) = prefix_of(b.keys[i], all, shift) << position_bits | i;
    }
    sort_rows(rows, (length + NETWORK_ROWS - 1) & -NETWORK_ROWS);
    for (int lane = 0; lane < lines->count; lane++) {
        const bench b = lay_out_bench(memory + lane * bench_bytes, p->room);
        const int shift = prefix_shift(spans[lane], 32 - position_bits);
        for (long i = 0; i < length; i++)
            b.order[i] = ENTRY_AT(rows, i, lane) & ((1 << position_bits) - 1);
        if (shift) break_ties(&b, length, spans[lane], shift);
        store_run(&b, &lines->to[lane], 0, length, false, p->keeps_keys);
    }
}

#endif

KERNEL_OF(1) NAME(SORT_ARGUMENTS, sort_parameters p)
{
    const long item = get_global_id(0), first = item * p.share * NETWORK_LANES;
    const long end = min(first + p.share * NETWORK_LANES, p.lines.count);
    if (first >= end) return;

    // The padding stays in the last rows, and lanes without a line keep what they have.
    global row_t *rows = (global row_t *)(workspace + item * p.work_bytes);
    for (long row = 0; row <= p.room; row++)
        ROW_AT(rows, row) = UINT_MAX;
    global char *memory = (global char *)(&ROW_AT(rows, p.room) + 2);

    for (long line = first; line < end; line += NETWORK_LANES) {
        lane_lines lines;
        lines.count = min(end - line, (long)NETWORK_LANES);
        for (int lane = 0; lane < lines.count; lane++) {
            const offsets at = locate(p.axes, p.lines, line + lane);
            lines.from[lane] = source_place(source, &p, at);
            lines.to[lane] = home_place(sorted, indices, &p, at);
        }
        sort_together(rows, memory, &lines, &p);
    }
}
