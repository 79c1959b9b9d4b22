// Moves each tile of an orbit onto the one before.
//
// Takes from C:
//   TARGET_SIDE       the longest side of a tile
//   WIDTH             bytes in an element
//   source_t          an element of the source
// From common/move.cl:
//   PER_VECTOR        elements in a vector
// From common/run_cpu.cl:
//   PER_LINE          elements in a cache line
//   UNALIGNED         a type of so many bytes that may lie at any address
//   STAGED_VECTOR_AT  the vector at any address on a stage
// From turn/turn.cl:
//   corner            where a box begins

// The part of a box that lies inside the matrix.
typedef struct {
    long u, v;
    long u_count, v_count;
    bool is_own_image; // A tile on the diagonal of a transposition.
} tile_extent;

INLINE void cycle_run(global source_t *matrix, long *place, const long *step, int order, long count)
{
#pragma unroll 1
    for (; count > 0; count--) {
        source_t held[MAX_ORBIT];
        UNROLLED (k, order)
            held[k] = matrix[place[k]];
        UNROLLED (k, order) {
            matrix[place[k]] = held[(k + 1) % order];
            place[k] += step[k];
        }
    }
}

// Any layout, element by element, for `count` matrices that lie `apart`. The inner loop runs
// through the matrices or along u, whichever is longer.
INLINE void cycle_elements(global source_t *matrix, long count, long apart,
                           const turn_member *members, int order, tile_extent tile)
{
    const bool along_u = tile.u_count > count;
    for (long v = tile.v; v < tile.v + tile.v_count; v++) {
        const long u = tile.is_own_image ? v + 1 : tile.u, length = tile.u + tile.u_count - u;
#pragma unroll 1
        for (long i = 0; i < (along_u ? count : length); i++) {
            long place[MAX_ORBIT], step[MAX_ORBIT];
            UNROLLED (k, order) {
                place[k] = place_in(members[k], u, v) + i * (along_u ? apart : members[k].u_stride);
                step[k] = along_u ? members[k].u_stride : apart;
            }
            cycle_run(matrix, place, step, order, along_u ? length : count);
        }
    }
}

// Rows a power of two apart evict each other from the cache, so only a few are fetched ahead.
enum { ROWS_AHEAD = 4 };

// A stage's rows are a cache line longer than a tile's, for the same reason.
enum { PITCH = TARGET_SIDE + PER_LINE };

#define PAIR_AT(space, pointer) UNALIGNED(space, 32, pointer)
enum { PER_PAIR = 2 * PER_VECTOR };

// In this and the next function, the last vectors each way are moved back to end with the tile.
INLINE void exchange_row(global source_t *row, long length, long ahead, local source_t *out,
                         local const source_t *in)
{
    const long last = length - PER_PAIR;
#pragma unroll 1
    for (long i = 0; i < length + PER_LINE; i += PER_LINE)
        PREFETCH(row + ahead + min(i, length - 1));
    if (out) {
#pragma unroll 2
        for (long i = 0; i < last; i += PER_PAIR)
            PAIR_AT(local, out + i) = PAIR_AT(global, row + i);
        PAIR_AT(local, out + last) = PAIR_AT(global, row + last);
    }
    if (in) {
#pragma unroll 2
        for (long i = 0; i < last; i += PER_PAIR)
            PAIR_AT(global, row + i) = PAIR_AT(local, in + i);
        PAIR_AT(global, row + last) = PAIR_AT(local, in + last);
    }
}

// Two squares, one above the other, become two side by side.
INLINE void transpose_stage(local source_t *to, local const source_t *from, long rows, long length)
{
    for (long next_i = 0; next_i < length; next_i += PER_VECTOR) {
#pragma unroll 1
        for (long next_j = 0; next_j < rows; next_j += PER_PAIR) {
            const long i = min(next_i, length - PER_VECTOR), j = min(next_j, rows - PER_PAIR);
            uint8 squares[PER_VECTOR];
            UNROLLED (k, PER_VECTOR)
                squares[k] = (uint8)(STAGED_VECTOR_AT(from + (j + k) * PITCH + i),
                                     STAGED_VECTOR_AT(from + (j + PER_VECTOR + k) * PITCH + i));
            transpose_pair(squares);
            UNROLLED (k, PER_VECTOR)
                PAIR_AT(local, to + (i + k) * PITCH + j) = squares[k];
        }
    }
}

// Pixels move as whole words or vectors, the last of each first. What spills past a pixel is
// overwritten later, or lies in a row's spare cache line.
INLINE void transpose_pixels(local source_t *to, local const source_t *from, long rows, long pixels,
                             long channels, long pitch)
{
#pragma unroll 1
    for (long i = 0; i < pixels; i++, to += pitch, from += channels) {
        if (channels * WIDTH <= 4) {
#pragma unroll 8
            for (long j = 0; j < rows; j++)
                UNALIGNED(local, 4, to + j * channels) = UNALIGNED(local, 4, from + j * pitch);
            continue;
        }
#pragma unroll 1
        for (long done = (channels - 1) & -PER_VECTOR; done >= 0; done -= PER_VECTOR) {
#pragma unroll 8
            for (long j = 0; j < rows; j++)
                STAGED_VECTOR_AT(to + j * channels + done) =
                    STAGED_VECTOR_AT(from + j * pitch + done);
        }
    }
}

// Goes backwards round the orbit, so that each row is written while it is still in the cache from
// being read. A turn's flips come from the order of the rows on the two stages.
INLINE void cycle_rows(global source_t *matrix, const turn_parameters *p, tile_extent tile,
                       local source_t *loaded, local source_t *turned)
{
    const int order = tile.is_own_image ? 1 : p->order;
    const long row_step = abs(p->row_step[SOURCE]), channels = p->grid.lead.value;
    const long pitch = channels == 1 ? PITCH : p->grid.side.value * channels + PER_LINE;
    for (int visit = order; visit >= 0; visit--) {
        const int k = visit % order;
        const turn_member member = p->members[k];
        const long rows = k % 2 ? tile.u_count : tile.v_count;
        const long length = k % 2 ? tile.v_count : tile.u_count;
        global source_t *lowest = matrix + place_in(member, tile.u, tile.v) +
                                  min(member.u_stride, 0L) * (tile.u_count - 1) +
                                  min(member.v_stride, 0L) * (tile.v_count - 1);
#pragma unroll 1
        for (long j = 0; j < rows; j++) {
            const long out = p->row_step[SOURCE] < 0 ? rows - 1 - j : j;
            const long in = p->row_step[TARGET] < 0 ? rows - 1 - j : j;
            exchange_row(lowest + j * row_step, length * channels, ROWS_AHEAD * row_step,
                         visit > 0 ? loaded + out * pitch : 0,
                         visit < order ? turned + in * pitch : 0);
        }
        if (visit > 0 && channels == 1) transpose_stage(turned, loaded, rows, length);
        if (visit > 0 && channels > 1)
            transpose_pixels(turned, loaded, rows, length, channels, pitch);
    }
}

KERNEL_OF(1) turn_tiles(global source_t *array, turn_parameters p)
{
    local source_t stage[2][TARGET_SIDE * PITCH] __attribute__((aligned(LINE_BYTES)));
    const long side = p.grid.side.value;
    const walk_axis inner = p.axes[0];

    const long first = get_group_id(0) * p.share;
    for (long box = first; box < min(first + p.share, p.boxes); box++) {
        const corner at = locate_box(p.grid, p.order, box);
        const tile_extent tile = {at.u, at.v, min(side, p.grid.u_length - (long)at.u),
                                  min(side, p.grid.v_length - (long)at.v),
                                  p.order == 2 && at.u == at.v};
        const long channels = p.grid.lead.value;
        const bool by_rows = p.moves_rows && min(tile.u_count, tile.v_count) * channels >= PER_PAIR;

        cursor batch;
        const long start = at.box * p.grid.matrices;
        long column = seek(&batch, p.axes, p.batch, start);
        for (long left = min(p.grid.matrices, p.batch.count - start); left > 0; column = 0) {
            const long count = min(left, inner.length.value - column), step = inner.stride[TARGET];
            global source_t *matrix = array + p.offset + batch.row.of[TARGET] + column * step;
            if (by_rows) {
                for (long i = 0; i < count; i += channels)
                    cycle_rows(matrix + i * step, &p, tile, stage[0], stage[1]);
            } else if (p.order == 2) {
                cycle_elements(matrix, count, step, p.members, 2, tile);
            } else {
                cycle_elements(matrix, count, step, p.members, 4, tile);
            }
            left -= count;
            next_row(&batch, p.axes, p.batch);
        }
    }
}
