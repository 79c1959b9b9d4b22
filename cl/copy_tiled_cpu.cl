// Transposes tiles that fit the cache, in squares of one cache line a side where it can.

// The offsets of a tile's rows or columns.
typedef struct {
    int count;
    long of[2][MAX_SIDE];
} tile_side;

INLINE void list_side(tile_side *side, const tiled_parameters *p, int which, long tile)
{
    const walk along = p->along[which];
    const walk_axis inner = p->axes[along.first];
    const long first = tile * p->side[which];
    side->count = (int)clamp(along.count - first, 0L, (long)p->side[which]);

    cursor at;
    long column = seek(&at, p->axes, along, first);
#pragma unroll 1
    for (int k = 0; k < side->count; k++) {
        side->of[TARGET][k] = at.row.of[TARGET] + column * inner.stride[TARGET];
        side->of[SOURCE][k] = at.row.of[SOURCE] + column * inner.stride[SOURCE];
        if (++column < inner.length.value) continue;
        column = 0;
        next_row(&at, p->axes, along);
    }
}

// Any part of a tile, element by element. The longer side makes the inner loop.
INLINE void copy_part(global target_t *restrict target, global const source_t *restrict source,
                      const tile_side *a, int2 of_a, const tile_side *b, int2 of_b)
{
    const bool swap = of_a.y - of_a.x > of_b.y - of_b.x;
    const tile_side *outer = swap ? b : a, *inner = swap ? a : b;
    const int2 outer_range = swap ? of_b : of_a, inner_range = swap ? of_a : of_b;
    for (int i = outer_range.x; i < outer_range.y; i++) {
        global target_t *to = target + outer->of[TARGET][i];
        global const source_t *from = source + outer->of[SOURCE][i];
#pragma unroll 4
        for (int j = inner_range.x; j < inner_range.y; j++)
            to[inner->of[TARGET][j]] = convert(from[inner->of[SOURCE][j]]);
    }
}

#ifdef WIDTH

// As many perfect shuffles as the side has bits transpose a square of vectors.
INLINE void transpose_vectors(uint4 *rows)
{
#if WIDTH < 16
#if WIDTH == 1
    typedef uchar16 elements;
#elif WIDTH == 2
    typedef ushort8 elements;
#elif WIDTH == 4
    typedef uint4 elements;
#else
    typedef ulong2 elements;
#endif
    typedef union {
        uint4 bits;
        elements at;
    } row;

#pragma unroll
    for (int bit = 1; bit < PER_VECTOR; bit *= 2) {
        row mixed[PER_VECTOR];
        UNROLLED (k, PER_VECTOR / 2) {
            const row a = {rows[k]}, b = {rows[k + PER_VECTOR / 2]};
            mixed[2 * k].at.even = a.at.lo;
            mixed[2 * k].at.odd = b.at.lo;
            mixed[2 * k + 1].at.even = a.at.hi;
            mixed[2 * k + 1].at.odd = b.at.hi;
        }
        UNROLLED (k, PER_VECTOR)
            rows[k] = mixed[k].bits;
    }
#endif
}

// Each line is read whole at once: lines a power of two apart evict each other from the cache.
INLINE void transpose_lines(global target_t *target, const long *target_rows,
                            global const source_t *source, const long *source_rows, long ahead,
                            bool streaming)
{
    uint4 turned[PER_LINE][VECTORS_PER_LINE];
#pragma unroll 1
    for (int part = 0; part < VECTORS_PER_LINE; part++) {
        uint4 square[VECTORS_PER_LINE][PER_VECTOR];
        UNROLLED (j, PER_VECTOR) {
            global const source_t *line = source + source_rows[part * PER_VECTOR + j];
            PREFETCH(line + ahead);
            UNROLLED (v, VECTORS_PER_LINE)
                square[v][j] = VECTOR_AT(line + v * PER_VECTOR);
        }
        UNROLLED (v, VECTORS_PER_LINE) {
            transpose_vectors(square[v]);
            UNROLLED (i, PER_VECTOR)
                turned[v * PER_VECTOR + i][part] = square[v][i];
        }
    }
#pragma unroll 1
    for (int i = 0; i < PER_LINE; i++) {
        global target_t *line = target + target_rows[i];
        store_line(line, turned[i], streaming && (size_t)line % LINE_BYTES == 0);
    }
}

// Marks where a whole line of contiguous elements starts, and returns the pieces' count. A piece
// is either such a line or what lies between two of them.
INLINE int cut_into_lines(const long *offset, int count, int *start, bool *is_line)
{
    int pieces = 0;
    for (int k = 0; k < count; pieces++) {
        int end = k + 1;
        while (end < min(count, k + PER_LINE) && offset[end] == offset[end - 1] + 1)
            end++;
        is_line[pieces] = end - k == PER_LINE;
        start[pieces] = k;
        if (pieces && !is_line[pieces] && !is_line[pieces - 1]) pieces--;
        k = end;
    }
    start[pieces] = count;
    return pieces;
}

INLINE void transpose_tile(global target_t *target, global const source_t *source,
                           const tile_side *reads, const tile_side *writes, bool streaming)
{
    enum { MAX_PIECES = 2 * MAX_SIDE / PER_LINE + 2 };
    int read_start[MAX_PIECES], write_start[MAX_PIECES];
    bool reads_line[MAX_PIECES], writes_line[MAX_PIECES];
    const int read_pieces = cut_into_lines(reads->of[SOURCE], reads->count, read_start, reads_line);
    const int write_pieces =
        cut_into_lines(writes->of[TARGET], writes->count, write_start, writes_line);

    for (int w = 0; w < write_pieces; w++) {
        for (int r = 0; r < read_pieces; r++) {
            const int i = read_start[r], j = write_start[w];
            if (reads_line[r] && writes_line[w]) {
                transpose_lines(target + writes->of[TARGET][j], &reads->of[TARGET][i],
                                source + reads->of[SOURCE][i], &writes->of[SOURCE][j], 2 * PER_LINE,
                                streaming);
            } else {
                copy_part(target, source, reads, (int2)(i, read_start[r + 1]), writes,
                          (int2)(j, write_start[w + 1]));
            }
        }
    }
}

#else

INLINE void transpose_tile(global target_t *target, global const source_t *source,
                           const tile_side *reads, const tile_side *writes, bool streaming)
{
    enum { STRIP = 16 };
    for (int j = 0; j < writes->count; j += STRIP) {
        const int2 strip = (int2)(j, min(j + STRIP, writes->count));
        for (int i = 0; i < reads->count; i += STRIP)
            copy_part(target, source, reads, (int2)(i, min(i + STRIP, reads->count)), writes,
                      strip);
    }
}

#endif

INLINE void transpose_runs(global target_t *target, global const source_t *source,
                           const tile_side *reads, const tile_side *writes, long run,
                           bool streaming)
{
    for (int j = 0; j < writes->count; j++) {
        for (int i = 0; i < reads->count; i++) {
            copy_run(target + writes->of[TARGET][j] + reads->of[TARGET][i], 1,
                     source + writes->of[SOURCE][j] + reads->of[SOURCE][i], 1, run, streaming);
        }
    }
}

KERNEL_OF(1)
copy_tiled(global target_t *restrict target, global const source_t *restrict source,
           tiled_parameters p)
{
    target += p.offset[TARGET];
    source += p.offset[SOURCE];

    const long first = get_group_id(0) * p.share;
    for (long tile = first; tile < min(first + p.share, p.tiles); tile++) {
        count_t rest = tile;
        const long in_band = take_digit(&rest, p.band);
        tile_side reads, writes;
        list_side(&reads, &p, SOURCE, take_digit(&rest, p.source_tiles));
        list_side(&writes, &p, TARGET, rest * p.band.value + in_band);
        if (p.run > 1)
            transpose_runs(target, source, &reads, &writes, p.run, p.streaming);
        else
            transpose_tile(target, source, &reads, &writes, p.streaming);
    }
}
