// Template: NAME transposes one tile of SOURCE_SIDE x TARGET_SIDE elements through local memory.
// Every access moves PACK elements, so a work-item turns squares of PACK x PACK in its registers.
//
// Takes from C:
//   NAME         the kernel's name
//   GROUP        work-items in a group
//   PACK         elements in one access
//   PACK_BYTES   bytes in a pack of the input
//   SOURCE_SIDE  a tile's length along the source's runs
//   TARGET_SIDE  a tile's length along the target's runs
//   source_t     an element of the source
//   target_t     an element of the target
//   convert      makes a target_t of a source_t

KERNEL_OF(GROUP)
NAME(global target_t *restrict target, global const source_t *restrict source, tiled_parameters p)
{
#if PACK == 1
    typedef source_t source_pack;
    typedef target_t target_pack;
#else
    typedef BITS(PACK_BYTES) source_pack;
    typedef BITS(PACK_BYTES) target_pack;
#endif
    typedef union {
        source_pack bits;
        source_t at[PACK];
    } pack;
    enum {
        READ_PACKS = SOURCE_SIDE / PACK,
        WRITE_PACKS = TARGET_SIDE / PACK,
        SQUARES = READ_PACKS * WRITE_PACKS / GROUP,
        // One more word or pack in each row puts a column's packs in different banks.
        PADDING = PACK_BYTES < 4 ? 4 / PACK_BYTES : 1,
    };
    local source_pack tile[PACK][READ_PACKS][WRITE_PACKS + PADDING];
    // Offsets of the tile's rows and columns, so that the rank costs nothing per element.
    local index_t read_side[2][SOURCE_SIDE] __attribute__((aligned(16)));
    local index_t write_side[2][TARGET_SIDE] __attribute__((aligned(16)));

    const uint item = get_local_id(0);
    count_t rest = GROUP_INDEX;
    count_t write_tile = take_digit(&rest, p.stretch[TARGET]);
    count_t read_tile = take_digit(&rest, p.stretch[SOURCE]);
    write_tile += take_digit(&rest, p.target_stretches) * (count_t)p.stretch[TARGET].value;
    read_tile += rest * (count_t)p.stretch[SOURCE].value;
    const count_t read_start = read_tile * SOURCE_SIDE, write_start = write_tile * TARGET_SIDE;
    if (write_start >= (count_t)p.along[TARGET].count ||
        read_start >= (count_t)p.along[SOURCE].count)
        return;
    const uint read_length = min((count_t)p.along[SOURCE].count - read_start, (count_t)SOURCE_SIDE);
    const uint write_length =
        min((count_t)p.along[TARGET].count - write_start, (count_t)TARGET_SIDE);

    // Entries past the edge repeat the last pack, so that loads need no test.
    for (uint n = item; n < SOURCE_SIDE; n += GROUP) {
        const count_t index = read_start + (n < read_length ? n : read_length - PACK);
        const offsets at = locate(p.axes, p.along[SOURCE], index);
        read_side[SOURCE][n] = at.of[SOURCE];
        read_side[TARGET][n] = at.of[TARGET];
    }
    for (uint n = GROUP - 1 - item; n < TARGET_SIDE; n += GROUP) {
        const count_t index = write_start + (n < write_length ? n : write_length - PACK);
        const offsets at = locate(p.axes, p.along[TARGET], index);
        write_side[SOURCE][n] = at.of[SOURCE];
        write_side[TARGET][n] = at.of[TARGET];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint x = item % READ_PACKS, first_square = item / READ_PACKS * SQUARES;
    source = START_AT(source_t, source, p.offset[SOURCE] + read_side[SOURCE][x * PACK]);
    pack square[SQUARES][PACK];
    UNROLLED (s, SQUARES) {
        UNROLLED (j, PACK) {
            const index_t row = write_side[SOURCE][(first_square + s) * PACK + j];
            square[s][j].bits = *(global const source_pack *)(source + row);
        }
    }
    UNROLLED (s, SQUARES) {
        UNROLLED (i, PACK) {
            pack turned;
            UNROLLED (j, PACK)
                turned.at[j] = square[s][j].at[i];
            tile[i][x][first_square + s] = turned.bits;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint y = item % WRITE_PACKS, first_row = item / WRITE_PACKS * SQUARES;
    // Not a return: PoCL takes a branch just after a conditional barrier alike for all work-items.
    const uint rows = y * PACK < write_length ? read_length : 0;
    target = START_AT(target_t, target, p.offset[TARGET] + write_side[TARGET][y * PACK]);
    UNROLLED (s, SQUARES) {
        UNROLLED (i, PACK) {
            const index_t row = read_side[TARGET][(first_row + s) * PACK + i];
            const target_pack bits = convert(tile[i][first_row + s][y]);
            if ((first_row + s) * PACK < rows) *(global target_pack *)(target + row) = bits;
        }
    }
}
