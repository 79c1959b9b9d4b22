// A work-item walks along a block of lines, a tile at a time. It scans the tile into a buffer, in
// the target's order, and writes that out in runs. The lines lie along the inner side or the outer.

// A line's total so far is kept in two parts, so that neither is a long sum: `recent` is moved to
// `settled` once in a period.
typedef struct {
    state settled[MAX_LANES];
    state recent[MAX_LANES];
} carries;

// Scans `count` elements, at most DEPTH. Only the last addition waits for the elements before.
INLINE void scan_few(result_t *to, long to_step, global const input_t *from, long from_step,
                     int count, state carry, state *total, bool exclusive)
{
    const state before = combine(carry, *total);
    state own = enter(from[0]);
    to[0] = leave(exclusive ? before : combine(before, own));
    UNROLLED (k, DEPTH - 1) {
        if (k + 1 >= count) break;
        const state element = enter(from[(k + 1) * from_step]);
        to[(k + 1) * to_step] = leave(combine(before, advance(&own, element, exclusive)));
    }
    *total = combine(*total, own);
}

// Returns the total of the line's elements.
INLINE state scan_along(result_t *to, long to_step, global const input_t *from, long from_step,
                        int count, state carry, bool exclusive)
{
    state total = identity();
#pragma unroll 1
    for (int k = 0; k < count; k += DEPTH) {
        scan_few(to + k * to_step, to_step, from + k * from_step, from_step, count - k, carry,
                 &total, exclusive);
    }
    return total;
}

// Takes one step along each of the lines, whose elements are neighbours.
INLINE void scan_across(result_t *restrict to, global const input_t *from, int lines,
                        carries *restrict all, bool exclusive)
{
    for (int line = 0; line < lines; line++) {
        const state recent = advance(&all->recent[line], enter(from[line]), exclusive);
        to[line] = leave(combine(all->settled[line], recent));
    }
}

static void write_run(global result_t *restrict to, long step, const result_t *restrict from,
                      int count, bool streaming)
{
    typedef struct __attribute__((packed, may_alias)) {
        uint16 bits;
    } unaligned_line;
    const int per_line = LINE_BYTES / sizeof *to;

    int done = 0;
    if (step == 1) {
#pragma unroll 1
        for (; done < count && (size_t)(to + done) % LINE_BYTES; done++)
            to[done] = from[done];
#pragma unroll 1
        for (; done + per_line <= count; done += per_line) {
            const uint16 line = ((const unaligned_line *)(from + done))->bits;
            if (streaming)
                STREAM(line, (global uint16 *)(to + done));
            else
                ((global unaligned_line *)(to + done))->bits = line;
        }
    }
#pragma unroll 1
    for (; done < count; done++)
        to[done * step] = from[done];
}

INLINE void write_tile(global result_t *to, const result_t *tile, int runs, long run_stride,
                       int length, long step, bool streaming)
{
    const bool is_one_run = run_stride == length * step;
    for (int run = 0; run < (is_one_run ? 1 : runs); run++) {
        write_run(to + run * run_stride, step, tile + run * length,
                  is_one_run ? runs * length : length, streaming);
    }
}

INLINE void scan_tile(global result_t *result, global const input_t *input, int lines, int rows,
                      carries *all, const scan_parameters *p, bool exclusive)
{
    const bool lines_are_inner = p->side[INNER].length > 1;
    const long *along = p->side[ALONG].stride,
               *across = p->side[lines_are_inner ? INNER : OUTER].stride;

    result_t tile[MAX_LANES];
    if (lines_are_inner && lines >= DEPTH && across[SOURCE] == 1) {
        for (int row = 0; row < rows; row++)
            scan_across(tile + row * lines, input + row * along[SOURCE], lines, all, exclusive);
    } else {
        for (int line = 0; line < lines; line++) {
            const state carry = combine(all->settled[line], all->recent[line]);
            const state total =
                scan_along(tile + line * (lines_are_inner ? 1 : rows), lines_are_inner ? lines : 1,
                           input + line * across[SOURCE], along[SOURCE], rows, carry, exclusive);
            all->recent[line] = combine(all->recent[line], total);
        }
    }

    if (p->stage == TO_TOTALS) return;
    if (lines_are_inner)
        write_tile(result, tile, rows, along[TARGET], lines, across[TARGET], p->streaming);
    else
        write_tile(result, tile, lines, across[TARGET], rows, along[TARGET], p->streaming);
}

static void settle(carries *all, int lines)
{
    for (int line = 0; line < lines; line++) {
        all->settled[line] = combine(all->settled[line], all->recent[line]);
        all->recent[line] = identity();
    }
}

KERNEL_OF(1)
scan_tiled(global result_t *result, global const input_t *input, global state *totals,
           scan_parameters p)
{
    const long first = get_group_id(0) * p.share, height = p.side[ALONG].tile.value;
    for (long index = first; index < min(first + p.share, p.jobs); index++) {
        const scan_job job = find_job(&p, index);
        const int lines = job.extent[INNER] * job.extent[OUTER];

        carries all;
        for (int line = 0; line < lines; line++)
            all.settled[line] = all.recent[line] = identity();
        for (long chunk = 0; p.stage == FROM_TOTALS && chunk < job.chunk; chunk++) {
            global const state *earlier = totals + job.totals + chunk * p.tile_lines;
#pragma unroll 1
            for (int line = 0; line < lines; line++)
                all.settled[line] = combine(all.settled[line], earlier[line]);
        }

        offsets at = job.at;
        for (long left = job.extent[ALONG], tiles = 1; left > 0; left -= height, tiles++) {
            global result_t *to = result + p.offset[TARGET] + at.of[TARGET];
            global const input_t *from = input + p.offset[SOURCE] + at.of[SOURCE];
            if (p.exclusive)
                scan_tile(to, from, lines, min(left, height), &all, &p, true);
            else
                scan_tile(to, from, lines, min(left, height), &all, &p, false);
            if ((tiles & (p.period - 1)) == 0) settle(&all, lines);
            move_along(&at, p.side[ALONG].stride, height);
        }

        if (p.stage != TO_TOTALS) continue;
        global state *own = totals + job.totals + job.chunk * p.tile_lines;
#pragma unroll 1
        for (int line = 0; line < lines; line++)
            own[line] = combine(all.settled[line], all.recent[line]);
    }
}
