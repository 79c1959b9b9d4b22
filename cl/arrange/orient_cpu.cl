// Each job writes a tile that stays in the cache, with the widest moves that its path allows.
//
// Takes from C:
//   WIDTH       bytes in an element
//   source_t    an element
// From common/move.cl:
//   PER_VECTOR  elements in a vector

typedef struct {
    global source_t *to;
    global const source_t *from;
    long rows, columns, channels;
    long to_across, to_down, across, down;
} tile_job;

// A tile's rows are too short for the processor to foresee the next.
INLINE void fetch_row(global const source_t *first, long count)
{
#pragma unroll 1
    for (long at = 0; at < count * WIDTH; at += LINE_BYTES)
        PREFETCH((global const uchar *)first + at);
}

enum { ROWS_AHEAD = 4 };

// For pixels of one element, where the target's columns are runs of the source.
INLINE void transpose_tile(tile_job t)
{
    const long last = t.down > 0 ? 0 : PER_VECTOR - 1;
#pragma unroll 1
    for (long next_row = 0; next_row < t.rows; next_row += PER_VECTOR) {
        const long row = min(next_row, t.rows - PER_VECTOR) + last;
        for (long ahead = 0; ahead < PER_VECTOR; ahead++)
            fetch_row(t.to + (next_row + max(PER_VECTOR, (int)ROWS_AHEAD) + ahead) * t.to_down,
                      t.columns);
#pragma unroll 1
        for (long next = 0; next < t.columns; next += PER_VECTOR) {
            const long column = min(next, t.columns - PER_VECTOR);
            uint4 square[PER_VECTOR];
            UNROLLED (k, PER_VECTOR)
                square[k] = VECTOR_AT(t.from + (column + k) * t.across + row * t.down);
            transpose_vectors(square);
            UNROLLED (k, PER_VECTOR)
                VECTOR_AT(t.to + (row + k * t.down) * t.to_down + column) = square[k];
        }
    }
}

#define EACH_PIXEL(t, statement)                                                                   \
    _Pragma("unroll 1") for (long row = 0; row < (t).rows; row++)                                  \
    {                                                                                              \
        global uchar *to = (global uchar *)((t).to + row * (t).to_down);                           \
        global const uchar *from = (global const uchar *)((t).from + row * (t).down);              \
        fetch_row((t).to + (row + ROWS_AHEAD) * (t).to_down, (t).columns * (t).channels);          \
        _Pragma("unroll 4") for (long left = (t).columns; left; left--)                            \
        {                                                                                          \
            statement;                                                                             \
            to += (t).to_across * WIDTH;                                                           \
            from += (t).across * WIDTH;                                                            \
        }                                                                                          \
    }

// For pixels whose channels are runs in both arrays.
INLINE void move_pixels(tile_job t)
{
    const long bytes = t.channels * WIDTH;
    if (WIDTH == 1 && bytes == 3) {
        EACH_PIXEL(t, (MOVE(2, to, from, 0), MOVE(1, to, from, 2)))
    } else if (WIDTH <= 4 && bytes == 4) {
        EACH_PIXEL(t, MOVE(4, to, from, 0))
    } else if (WIDTH <= 8 && bytes >= 8 && bytes <= 16) {
        EACH_PIXEL(t, MOVE_ENDS(8, to, from, bytes))
    } else {
        EACH_PIXEL(t, move_bytes(to, from, bytes))
    }
}

INLINE void fetch_tile(global const source_t *first, const orient_parameters *p)
{
    const long count = p->image[ACROSS].side[SOURCE] * p->image[CHANNEL].side[SOURCE];
    for (long row = 0; row < p->image[DOWN].side[SOURCE]; row++)
        fetch_row(first + row * p->image[DOWN].stride[SOURCE], count);
}

KERNEL_OF(1)
arrange_orient(global source_t *restrict target, global const source_t *restrict source,
               global const uchar *turns, global const uchar *flips, orient_parameters p)
{
    const image_axis *channel = &p.image[CHANNEL], *across = &p.image[ACROSS],
                     *down = &p.image[DOWN];
    const long first = get_group_id(0) * p.jobs_per_item;
    for (long job = first; job < min(first + p.jobs_per_item, p.jobs); job++) {
        const tile_place tile = find_tile(&p, turns, flips, job);
        const tile_path path =
            find_path(&p, tile.symmetry, across->stride[SOURCE], down->stride[SOURCE]);
        global const source_t *corner = source + p.offset[SOURCE] + tile.source;
        const tile_job t = {target + p.offset[TARGET] + tile.target,
                            corner + path.first,
                            down->side[TARGET],
                            across->side[TARGET],
                            channel->side[TARGET],
                            across->stride[TARGET],
                            down->stride[TARGET],
                            path.across,
                            path.down};
        const bool has_runs = channel->stride[TARGET] == 1 && channel->stride[SOURCE] == 1;
        const bool is_straight = has_runs && t.to_across == t.channels && t.across == t.channels;
        fetch_tile(corner, &p);

        if (t.channels == 1 && t.to_across == 1 && abs(t.down) == 1 &&
            min(t.rows, t.columns) >= PER_VECTOR) {
            transpose_tile(t);
        } else if (has_runs && t.channels > 1 && !is_straight) {
            move_pixels(t);
        } else {
            // A row is one run, or else one for each channel.
            const long runs = is_straight ? 1 : t.channels;
#pragma unroll 1
            for (long row = 0; row < t.rows; row++) {
                fetch_row(t.to + (row + ROWS_AHEAD) * t.to_down, t.columns * t.channels);
#pragma unroll 1
                for (long run = 0; run < runs; run++)
                    move_run(t.to + row * t.to_down + run * channel->stride[TARGET],
                             is_straight ? 1 : t.to_across,
                             t.from + row * t.down + run * channel->stride[SOURCE],
                             is_straight ? 1 : t.across,
                             is_straight ? t.columns * t.channels : t.columns, false);
            }
        }
    }
}
