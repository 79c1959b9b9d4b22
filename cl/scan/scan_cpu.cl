// A work-item moves along a bundle of lines, a tile at a time. It scans the tile onto a stage, in
// the target's order, and writes that out in runs. The lines lie along the inner side or the outer.
//
// Takes from C:
//   PACK_BYTES    bytes in a pack of the input
//   VOLUME        elements in a tile
//   input_t       an element of the input
//   number        the type that is computed in
//   result_t      an element of the result
//   NUMBER_CLASS  the CLASS_ of number
//   SUM           defined for a sum
// From reduce/operators.cl:
//   state         a partial result
// From scan/scan.cl:
//   scan_job      where a job's lines lie

// A line's total so far is kept in two parts, so that neither is a long sum: `recent` is moved to
// `settled` once in a period.
typedef struct {
    state settled[VOLUME];
    state recent[VOLUME];
} carries;

// Sums of f32 and f64.
#if defined(RUNS_ON_CPU) && defined(SUM) && NUMBER_CLASS == CLASS_FLOAT && PACK_BYTES > 2

#define SUMS_OCTETS
typedef number octet __attribute__((ext_vector_type(8)));
typedef struct __attribute__((packed, may_alias)) {
    octet values;
} unaligned_octet;
#define OCTET_AT(space, pointer) (((space unaligned_octet *)(pointer))->values)

// One float addition after another cannot keep up with memory, and no compiler finds this form.
// Returns the sum of the eight.
INLINE state sum_octet(result_t *to, global const input_t *from, state before, bool exclusive)
{
    const octet zeros = 0;
    octet own = OCTET_AT(global const, from);
    own += __builtin_shufflevector(own, zeros, 8, 0, 1, 2, 8, 4, 5, 6);
    own += __builtin_shufflevector(own, zeros, 8, 8, 0, 1, 8, 8, 4, 5);
    own += __builtin_shufflevector(own, zeros, 8, 8, 8, 8, 3, 3, 3, 3);
    const octet earlier = __builtin_shufflevector(own, zeros, 8, 0, 1, 2, 3, 4, 5, 6);
    const octet sums = before + (exclusive ? earlier : own);
    OCTET_AT(private, to) = sums;
    return own[7];
}

// Reading and writing memory in one loop is far faster than in turns, by way of the buffer.
INLINE void stream_sums_across(global result_t *to, global const input_t *from, int lines, int rows,
                               const long *along, carries *all, bool exclusive)
{
    for (int row = 0; row < rows; row++, to += along[TARGET], from += along[SOURCE]) {
#pragma unroll 1
        for (int line = 0; line < lines; line += 8) {
            PREFETCH(from + line + rows * along[SOURCE]);
            const octet before = OCTET_AT(private, all->recent + line);
            const octet after = before + OCTET_AT(global const, from + line);
            OCTET_AT(private, all->recent + line) = after;
            STREAM(OCTET_AT(private, all->settled + line) + (exclusive ? before : after),
                   (global octet *)(to + line));
        }
    }
}

#endif

// Returns the total of the line's elements.
INLINE state scan_along(result_t *to, long to_step, global const input_t *from, long from_step,
                        int count, state carry, bool exclusive)
{
    state total = identity();
#ifdef SUMS_OCTETS
#pragma unroll 1
    for (; count >= 8 && to_step == 1 && from_step == 1; count -= 8, to += 8, from += 8) {
        PREFETCH((global const char *)from + 32 * LINE_BYTES);
        total += sum_octet(to, from, carry + total, exclusive);
    }
#endif
#pragma unroll 1
    for (; count > 0; count--, to += to_step, from += from_step)
        *to = leave(combine(carry, advance(&total, enter(*from), exclusive)));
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

// Whole lines of a few elements, one after the other. With a constant length, the compiler deals
// them to lanes by shuffles.
INLINE void scan_short_lines(result_t *restrict to, global const input_t *from, int lines,
                             int length, bool exclusive)
{
    VECTORISED
    for (long line = 0; line < lines; line++) {
        state total = identity();
        UNROLLED_UP_TO (k, length, MAX_CHANNELS)
            to[line * length + k] =
                leave(advance(&total, enter(from[line * length + k]), exclusive));
    }
}

// A few lines whose elements alternate. Their additions then overlap.
INLINE void scan_few_lines(result_t *restrict to, global const input_t *from, int lines, int rows,
                           carries *restrict all, bool exclusive)
{
    state carry[MAX_CHANNELS], total[MAX_CHANNELS];
    UNROLLED_UP_TO (k, lines, MAX_CHANNELS) {
        carry[k] = combine(all->settled[k], all->recent[k]);
        total[k] = identity();
    }
#pragma unroll 2
    for (long i = 0; i < rows * lines; i += lines) {
        UNROLLED_UP_TO (k, lines, MAX_CHANNELS)
            to[i + k] = leave(combine(carry[k], advance(&total[k], enter(from[i + k]), exclusive)));
    }
    UNROLLED_UP_TO (k, lines, MAX_CHANNELS)
        all->recent[k] = combine(all->recent[k], total[k]);
}

// For a contiguous tile whose inner side has a few elements, like an image's channels.
INLINE void scan_channels(result_t *to, global const input_t *from, int lines, int rows,
                          carries *all, const scan_parameters *p, bool exclusive)
{
    for (long i = 0; i < lines * rows; i += LINE_BYTES / sizeof *from)
        PREFETCH(from + lines * rows + i);
    UNROLLED (extra, MAX_CHANNELS - 1) {
        if (p->channels != 2 + extra) continue;
        if (p->side[INNER].length > 1)
            scan_few_lines(to, from, 2 + extra, rows, all, exclusive);
        else
            scan_short_lines(to, from, lines, 2 + extra, exclusive);
    }
}

static void write_run(global result_t *restrict to, long step, const result_t *restrict from,
                      int count, bool streaming)
{
    typedef struct __attribute__((packed, may_alias)) {
        uint16 bits;
    } cache_line;
    const int per_cache_line = LINE_BYTES / sizeof *to;

    int done = 0;
    if (step == 1) {
#pragma unroll 1
        for (; done < count && (size_t)(to + done) % LINE_BYTES; done++)
            to[done] = from[done];
#pragma unroll 1
        for (; done + per_cache_line <= count; done += per_cache_line) {
            const uint16 bits = ((const cache_line *)(from + done))->bits;
            if (streaming)
                STREAM(bits, (global uint16 *)(to + done));
            else
                ((global cache_line *)(to + done))->bits = bits;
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

    result_t tile[VOLUME];
    if (p->channels) {
        scan_channels(tile, input, lines, rows, all, p, exclusive);
    } else if (lines_are_inner && lines >= MIN_LINES_ACROSS && across[SOURCE] == 1) {
#ifdef SUMS_OCTETS
        const ulong bytes = (size_t)result | (lines | along[TARGET]) * sizeof *result;
        if (p->streaming && p->pass != TO_TOTALS && across[TARGET] == 1 &&
            bytes % LINE_BYTES == 0) {
            stream_sums_across(result, input, lines, rows, along, all, exclusive);
            return;
        }
#endif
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

    if (p->pass == TO_TOTALS) return;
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
        for (long chunk = 0; p.pass == FROM_TOTALS && chunk < job.chunk; chunk++) {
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
            if (left > height && (tiles & (p.period - 1)) == 0) settle(&all, lines);
            move_along(&at, p.side[ALONG].stride, height);
        }

        if (p.pass != TO_TOTALS) continue;
        global state *own = totals + job.totals + job.chunk * p.tile_lines;
#pragma unroll 1
        for (int line = 0; line < lines; line++)
            own[line] = combine(all.settled[line], all.recent[line]);
    }
}
