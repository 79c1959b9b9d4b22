// A group reads one tile into local memory along the source's rows, and writes it along the
// target's. A work-item goes down a column of packs, so it finds their pixels and channels once.
// A pack is a word where rows allow that, and otherwise an element.
//
// Takes from C:
//   GROUP     work-items in a group
//   DEPTH     loads that each has in flight
//   VOLUME    elements in the largest tile, with its padding
//   WIDTH     bytes in an element
//   source_t  an element

#if WIDTH < 4
#define PER_WORD (4 / WIDTH)
#else
#define PER_WORD 1
#endif

// Where a work-item's `n`-th column of packs starts. Several rows are taken at once if they are
// short.
typedef struct {
    int column; // In elements.
    int row;
} column_place;

#define EACH_COLUMN(n, side)                                                                       \
    _Pragma("unroll 1") for (uint n = get_local_id(0); n < (side)->columns; n += GROUP)

INLINE column_place place_column(const tile_side *side, count_t n, int pack)
{
    const int column = (int)take_digit(&n, side->packs) * pack;
    return (column_place){column, (int)n};
}

INLINE index_t column_offset(const orient_parameters *p, int column, index_t pixel_stride,
                             index_t channel_stride)
{
    count_t pixel = column;
    const index_t channel = take_digit(&pixel, p->channels);
    return (index_t)pixel * pixel_stride + channel * channel_stride;
}

// Whole rounds of loads need no test for each. The last round is moved back to end with the column.
#define READ_COLUMN(type, depth)                                                                   \
    _Pragma("unroll 1") for (int next = 0; next < count; next += (depth))                          \
    {                                                                                              \
        const int round = min(next, count - (depth));                                              \
        type held[depth];                                                                          \
        UNROLLED (d, depth)                                                                        \
            held[d] = *(global const type *)(from + (round + d) * step);                           \
        UNROLLED (d, depth)                                                                        \
            *(local type *)(to + (round + d) * stage_step) = held[d];                              \
    }

#define READ_IN_ROUNDS(type)                                                                       \
    if (count >= DEPTH) {                                                                          \
        READ_COLUMN(type, DEPTH)                                                                   \
    } else if (count >= DEPTH / 2) {                                                               \
        READ_COLUMN(type, DEPTH / 2)                                                               \
    } else if (count >= DEPTH / 4) {                                                               \
        READ_COLUMN(type, DEPTH / 4)                                                               \
    } else {                                                                                       \
        READ_COLUMN(type, 1)                                                                       \
    }

INLINE void read_tile(local source_t *stage, global const source_t *source,
                      const orient_parameters *p, int pack)
{
    const tile_side *side = &p->tile[SOURCE];
    const index_t down = (index_t)p->image[DOWN].stride[SOURCE], step = down * side->rows_at_once;
    const int stage_step = p->pitch * side->rows_at_once;
    EACH_COLUMN (n, side) {
        const column_place at = place_column(side, n, pack);
        const int count = side->rounds + (at.row < side->longer_columns);
        local source_t *to = stage + at.row * p->pitch + at.column;
        global const source_t *from =
            source +
            (at.row * down + column_offset(p, at.column, (index_t)p->image[ACROSS].stride[SOURCE],
                                           (index_t)p->image[CHANNEL].stride[SOURCE]));
        if (pack > 1) {
            READ_IN_ROUNDS(uint)
        } else {
            READ_IN_ROUNDS(source_t)
        }
    }
}

INLINE void write_tile(global source_t *target, local const source_t *stage,
                       const orient_parameters *p, uint symmetry, int pack)
{
    const tile_side *side = &p->tile[TARGET];
    const tile_path path = find_path(p, symmetry, p->image[CHANNEL].side[TARGET], p->pitch);
    const index_t down = (index_t)p->image[DOWN].stride[TARGET], step = down * side->rows_at_once;
    const int stage_step = (int)path.down * side->rows_at_once;
    EACH_COLUMN (n, side) {
        const column_place at = place_column(side, n, pack);
        global source_t *to =
            target +
            (at.row * down + column_offset(p, at.column, (index_t)p->image[ACROSS].stride[TARGET],
                                           (index_t)p->image[CHANNEL].stride[TARGET]));
        int from[PER_WORD];
        UNROLLED (k, PER_WORD)
            from[k] = (int)(path.first + at.row * path.down +
                            column_offset(p, at.column + k, path.across, 1));

        const int count = side->rounds + (at.row < side->longer_columns);
#pragma unroll 4
        for (int round = 0; round < count; round++, to += step) {
            local const source_t *staged = stage + round * stage_step;
#if WIDTH < 4
            if (pack > 1) {
                uint word = 0;
                UNROLLED (k, PER_WORD)
                    word += (uint)staged[from[k]] << (8 * WIDTH * k);
                *(global uint *)to = word;
                continue;
            }
#endif
            *to = staged[from[0]];
        }
    }
}

KERNEL_OF(GROUP)
arrange_orient(global source_t *restrict target, global const source_t *restrict source,
               global const uchar *turns, global const uchar *flips, orient_parameters p)
{
    local source_t stage[VOLUME] __attribute__((aligned(16)));
    local tile_place found;
    if (get_local_id(0) == 0) found = find_tile(&p, turns, flips, GROUP_INDEX);
    barrier(CLK_LOCAL_MEM_FENCE);
    const tile_place tile = found;
    source = START_AT(source_t, source, p.offset[SOURCE] + tile.source);
    target = START_AT(source_t, target, p.offset[TARGET] + tile.target);

    if (PER_WORD > 1 && p.in_words)
        read_tile(stage, source, &p, PER_WORD);
    else
        read_tile(stage, source, &p, 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (PER_WORD > 1 && p.in_words)
        write_tile(target, stage, &p, tile.symmetry, PER_WORD);
    else
        write_tile(target, stage, &p, tile.symmetry, 1);
}
