// The kernel for short lines, which go through a network NETWORK_LANES at a time.
//
// Takes from C:
//   NAME, WIDTH
// From sort/compact.cl, sort/runs_cpu.cl and sort/network_cpu.cl:
//   COMPACT, compact_key, expand_key, bench, load_run, break_ties, store_run, row_t, ROW_AT,
//   sort_rows

#define ENTRY_AT(rows, row, lane) ((global uint *)&ROW_AT(rows, row))[lane]

typedef struct {
    place from[NETWORK_LANES], to[NETWORK_LANES];
    int count;
} lane_lines;

#if COMPACT

// Elements are turned into rows first, so that vectors make their keys. Lanes that have no line
// repeat the last.
INLINE void sort_together(global row_t *rows, global char *memory, const lane_lines *lines,
                          const sort_parameters *p)
{
    const long length = p->length, from_step = p->stride[SOURCE], to_step = p->stride[TARGET];
    const key_order order = p->order;
    global uint *elements = (global uint *)memory;
    global element_t *from[NETWORK_LANES], *to[NETWORK_LANES];
    UNROLLED (lane, NETWORK_LANES) {
        from[lane] = lines->from[min(lane, lines->count - 1)].keys;
        to[lane] = lines->to[min(lane, lines->count - 1)].keys;
    }

    union {
        row_t all;
        uint of[NETWORK_LANES];
    } row, ambiguous;
    for (long i = 0; i < length; i++) {
        UNROLLED (lane, NETWORK_LANES)
            row.of[lane] = from[lane][i * from_step];
        ((global row_t *)elements)[i] = row.all;
        ROW_AT(rows, i) = compact_key(row.all, i, order);
    }
    sort_rows(rows, (length + NETWORK_ROWS - 1) & -NETWORK_ROWS);
    for (long i = 0; i < length; i++) {
        row.all = expand_key(ROW_AT(rows, i), order);
        UNROLLED (lane, NETWORK_LANES)
            to[lane][i * to_step] = row.of[lane];

        ambiguous.all = as_uint8(is_ambiguous(row.all, order));
        const ulong4 pairs = as_ulong4(ambiguous.all);
        if (!(pairs.x | pairs.y | pairs.z | pairs.w)) continue;
        UNROLLED (lane, NETWORK_LANES) {
            const uint origin = ENTRY_AT(rows, i, lane) % POSITIONS * NETWORK_LANES + lane;
            if (ambiguous.of[lane]) to[lane][i * to_step] = elements[origin];
        }
    }
}

#else

// An entry is a prefix above a position.
INLINE void sort_together(global row_t *rows, global char *memory, const lane_lines *lines,
                          const sort_parameters *p)
{
    const int length = p->length, position_bits = 32 - clz(length - 1);
    const long bench_bytes = p->room * BENCH_BYTES(WIDTH);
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
