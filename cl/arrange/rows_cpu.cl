// Writes rows that have margins. A job is a row, or a piece of a long one.
//
// Takes from C:
//   NAME        the kernel's name
//   WIDTH       bytes in an element
//   source_t    an element
// From common/run_cpu.cl:
//   PER_LINE    elements in a cache line
// From arrange/pad.cl or triangle.cl:
//   row_parameters, find_row, source_column, middle_column, fills_margins, margin_value,
//   skips_middles

INLINE void fill_margin(global source_t *to, long step, long count, source_t value, bits64 line,
                        bool streaming)
{
    if (step != 1 || count < PER_LINE) {
#pragma unroll 1
        for (long i = 0; i < count; i++)
            to[i * step] = value;
        return;
    }
    store_line(to, line, false);
#pragma unroll 1
    for (long i = -(size_t)to % LINE_BYTES / WIDTH; i + PER_LINE <= count; i += PER_LINE)
        store_line(to + i, line, streaming && count * WIDTH >= STREAMED_BYTES);
    store_line(to + count - PER_LINE, line, false);
}

// Margins that are copied are alike in all rows, so their nearest columns are looked up in a list.
enum { LISTED = 64 };

typedef struct {
    long first[2], offset[2][LISTED];
} margin_list;

INLINE void list_margins(margin_list *list, const row_parameters *p)
{
    const row_place row = find_row(p, 0);
    list->first[0] = max(row.low - LISTED, 0L);
    list->first[1] = row.high;
    for (int side = 0; side < 2; side++) {
        const long count = min((side ? p->rows.length : row.low) - list->first[side], (long)LISTED);
#pragma unroll 1
        for (long i = 0; i < count; i++)
            list->offset[side][i] = source_column(p, list->first[side] + i) * p->rows.step[SOURCE];
    }
}

INLINE void copy_margin(global source_t *to, global const source_t *from, long start, long stop,
                        const row_parameters *p, const margin_list *list, int side)
{
    const long first = list->first[side], to_step = p->rows.step[TARGET],
               from_step = p->rows.step[SOURCE];
    if (start >= first && stop <= first + LISTED) {
#pragma unroll 2
        for (long column = start; column < stop; column++)
            to[column * to_step] = from[list->offset[side][column - first]];
        return;
    }
#pragma unroll 1
    for (long column = start; column < stop; column++)
        to[column * to_step] = from[source_column(p, column) * from_step];
}

KERNEL_OF(1)
NAME(global source_t *target, global const source_t *source, row_parameters p)
{
    const long to_step = p.rows.step[TARGET], from_step = p.rows.step[SOURCE];
    const source_t value = margin_value(&p);
    union {
        source_t elements[PER_LINE];
        bits64 bits;
    } line;
    for (int i = 0; i < PER_LINE; i++)
        line.elements[i] = value;

    margin_list margins;
    if (!fills_margins(&p)) list_margins(&margins, &p);

    const long first_job = get_group_id(0) * p.rows.share;
    for (long job = first_job; job < min(first_job + p.rows.share, p.rows.jobs); job++) {
        count_t index = job;
        const long first = take_digit(&index, p.rows.pieces) * p.rows.piece;
        const long end = min(first + p.rows.piece, p.rows.length);
        const row_place row = find_row(&p, index);
        const long low = clamp(row.low, first, end), high = clamp(row.high, low, end);
        global source_t *to = target + p.rows.offset[TARGET] + row.target;
        global const source_t *from = source + p.rows.offset[SOURCE] + row.source;

        if (!skips_middles(&p))
            move_run(to + low * to_step, to_step, from + middle_column(&p, low) * from_step,
                     from_step, high - low, p.rows.streaming);
#pragma unroll 1
        for (int side = 0; side < 2; side++) {
            const long start = side ? high : first, stop = side ? end : low;
            if (fills_margins(&p))
                fill_margin(to + start * to_step, to_step, stop - start, value, line.bits,
                            p.rows.streaming);
            else
                copy_margin(to, from, start, stop, &p, &margins, side);
        }
    }
}
