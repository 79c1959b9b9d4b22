// Transposes a tile of narrow elements whose rows lie at any alignment. Words are read across the
// source's alignment, turned in registers, and leave local memory across the target's. Each target
// row gets whole sectors, so the tile also reads a sector's worth of the rows before its own.
//
// Takes from C:
//   GROUP        work-items in a group
//   WIDTH        bytes in an element
//   PACK         elements in a word
//   DEPTH        neighbouring words of a row that a work-item reads
//   SOURCE_SIDE  a tile's length along the source's runs
//   TARGET_SIDE  a tile's length along the target's runs
//   source_t     an element of the source
//   target_t     an element of the target
// From common/move.cl:
//   PER_VECTOR   elements in a vector

enum {
    MARGIN = SECTOR_BYTES / WIDTH,
    READ_ROWS = MARGIN + TARGET_SIDE,
    ITEM_COLUMNS = DEPTH * PACK,
    ROW_ITEMS = SOURCE_SIDE / ITEM_COLUMNS,
    COLUMN_WORDS = READ_ROWS / PACK,
    // One more word puts the columns in different banks.
    COLUMN_PITCH = COLUMN_WORDS + 1,
};

// Turns DEPTH squares that lie side by side. Their columns go ROW_ITEMS apart in local memory, for
// the sake of the banks too.
INLINE void turn_squares(local uint *tile, global const uint *source, local const index_t *rows)
{
    union {
        uint bits;
        source_t at[PACK];
    } square[DEPTH][PACK], turned;
    UNROLLED (j, PACK) {
        global const uint *words = source + (rows[j] >> (WIDTH == 1 ? 2 : 1));
        const uint skew = (uint)rows[j] * WIDTH;
        UNROLLED (d, DEPTH)
            square[d][j].bits =
                word_across(words[d], d + 1 < DEPTH || skew % 4 ? words[d + 1] : 0, skew);
    }
    UNROLLED (i, ITEM_COLUMNS) {
        UNROLLED (j, PACK)
            turned.at[j] = square[i / PACK][j].at[i % PACK];
        tile[i * ROW_ITEMS * COLUMN_PITCH] = turned.bits;
    }
}

// `run` is the target's row, whose element `first` is to be the column's element `at`.
INLINE void write_vector(global target_t *run, index_t length, index_t first,
                         local const uint *column, int at)
{
    if (first >= 0 && first + PER_VECTOR <= length) {
        uint word[5];
        UNROLLED (k, 5)
            word[k] = column[at / PACK + k];
        UNROLLED (k, 4)
            word[k] = word_across(word[k], word[k + 1], at * WIDTH);
        *(global uint4 *)(run + first) = (uint4)(word[0], word[1], word[2], word[3]);
        return;
    }
#pragma unroll 1
    for (index_t k = max(-first, (index_t)0); k < min(length - first, (index_t)PER_VECTOR); k++)
        run[first + k] = ((local const target_t *)column)[at + k];
}

KERNEL_OF(GROUP)
copy_ragged_tiles(global target_t *restrict target, global const source_t *restrict source,
                  ragged_parameters p)
{
    local uint tile[SOURCE_SIDE * COLUMN_PITCH];
    local index_t rows[READ_ROWS] __attribute__((aligned(VECTOR_BYTES))), columns[SOURCE_SIDE];

    const int item = get_local_id(0);
    count_t rest = GROUP_INDEX;
    const count_t inner = take_digit(&rest, p.tiles[0]), outer = take_digit(&rest, p.tiles[1]);
    const index_t first_row = (p.inner_side == TARGET ? inner : outer) * TARGET_SIDE;
    const index_t length = (index_t)p.along[TARGET].count;
    // The last tile along the source is moved back to end with it.
    const index_t first_column = inside(
        p.along[SOURCE], (p.inner_side == TARGET ? outer : inner) * SOURCE_SIDE, SOURCE_SIDE);
    const offsets corner = locate(p.axes, p.batch, rest);

    for (int n = item; n < READ_ROWS; n += GROUP) {
        const index_t row = max(min(first_row - MARGIN + n, length - 1), (index_t)0);
        rows[n] = ((index_t)p.offset[SOURCE] & (PACK - 1)) + corner.of[SOURCE] + first_column +
                  locate(p.axes, p.along[TARGET], row).of[SOURCE];
    }
    for (int n = GROUP - 1 - item; n < SOURCE_SIDE; n += GROUP) {
        const count_t column = first_column + n % ROW_ITEMS * ITEM_COLUMNS + n / ROW_ITEMS;
        columns[n] = corner.of[TARGET] + locate(p.axes, p.along[SOURCE], column).of[TARGET];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const int x = item % ROW_ITEMS;
    global const uint *words =
        (global const uint *)START_AT(source_t, source, p.offset[SOURCE] & -PACK) + x * DEPTH;
    UNROLLED (step, (COLUMN_WORDS * ROW_ITEMS - 1) / GROUP + 1) {
        const int y = item / ROW_ITEMS + step * (GROUP / ROW_ITEMS);
        if (y < COLUMN_WORDS) turn_squares(tile + x * COLUMN_PITCH + y, words, rows + y * PACK);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    enum { ROW_VECTORS = TARGET_SIDE / PER_VECTOR, AT_ONCE = GROUP / ROW_VECTORS };
    target = START_AT(target_t, target, p.offset[TARGET]);
#pragma unroll 4
    for (int step = 0; step < SOURCE_SIDE / AT_ONCE; step++) {
        const int n = item / ROW_VECTORS + step * AT_ONCE;
        const int skew = ((int)p.offset[TARGET] + (int)columns[n]) & (MARGIN - 1);
        const int place = item % ROW_VECTORS * PER_VECTOR - skew;
        write_vector(target + columns[n], length, first_row + place, tile + n * COLUMN_PITCH,
                     MARGIN + place);
    }
}
