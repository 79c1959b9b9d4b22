// Moves each tile of an orbit onto the one before, in aligned blocks of PACK x PACK elements.
// Work-items run along u in the even members and along v in the odd ones, which is the order of
// memory in both. The two kinds trade their blocks through one tile of local memory.
//
// Takes from C:
//   NAME        the kernel's name
//   GROUP       work-items in a group, and the most blocks in a box
//   PACK        elements in one access
//   PACK_BYTES  bytes in a pack of the input
//   source_t    an element of the source
// From turn/turn.cl:
//   corner      where a box begins

typedef BITS(PACK_BYTES) block_row;

// A block's place in all members of one kind.
typedef struct {
    count_t u, v;
    uint in_tile;
    // How many of its orbit differ: 1 on a diagonal or at a centre, 0 past the edge.
    int members;
} held_block;

INLINE held_block hold_block(turn_grid grid, int order, corner at, uint2 within, uint layer)
{
    const count_t u = at.u + within.x, v = at.v + within.y;
    const bool cycles = v < (order == 2 ? u : (count_t)grid.v_length);
    const int members = u >= (count_t)grid.u_length ? 0 : cycles ? order : u == v;
    const uint place = (layer * (uint)grid.side.value + within.y) * (uint)grid.pitch + within.x;
    return (held_block){u, v, place, members};
}

// Transposes the block. A turn's flips come from the order in which rows are loaded and stored.
INLINE void load_block(block_row *block, global const source_t *lowest, index_t step)
{
    union {
        block_row bits;
        source_t at[PACK];
    } row[PACK], column;

    lowest -= min(step, (index_t)0) * (PACK - 1);
    UNROLLED (j, PACK)
        row[j].bits = *(global const block_row *)(lowest + j * step);
    UNROLLED (i, PACK) {
        UNROLLED (j, PACK)
            column.at[j] = row[j].at[i];
        block[i] = column.bits;
    }
}

INLINE void store_block(global source_t *lowest, index_t step, local const block_row *in_tile)
{
    lowest -= min(step, (index_t)0) * (PACK - 1);
    UNROLLED (i, PACK)
        *(global block_row *)(lowest + i * step) = in_tile[i * BOX_ROOM(GROUP)];
}

INLINE void hand_over(local block_row *in_tile, const block_row *block)
{
    UNROLLED (i, PACK)
        in_tile[i * BOX_ROOM(GROUP)] = block[i];
}

KERNEL_OF(GROUP) NAME(global source_t *array, turn_parameters p)
{
    local block_row tile[PACK * BOX_ROOM(GROUP)];
    const corner at = locate_box(p.grid, p.order, GROUP_INDEX);
    const index_t load_step = (index_t)p.row_step[SOURCE], store_step = (index_t)p.row_step[TARGET];
    array = START_AT(source_t, array, p.offset);

    count_t layer = get_local_id(0);
    const uint x = take_digit(&layer, p.grid.side), y = take_digit(&layer, p.grid.side);
    held_block even = hold_block(p.grid, p.order, at, (uint2)(x, y), layer);
    held_block odd = hold_block(p.grid, p.order, at, (uint2)(y, x), layer);
    const count_t matrix = at.box * (count_t)p.grid.matrices + layer;
    if (layer >= (count_t)p.grid.matrices || matrix >= (count_t)p.batch.count)
        even.members = odd.members = 0;
    const index_t base = locate(p.axes, p.batch, inside(p.batch, matrix, 1)).of[TARGET];
#define BLOCK_AT(member, kind) (array + (base + place_in(member, kind.u, kind.v)))

    // The first round overwrites the first member, which the last round needs.
    block_row first[PACK];
    if (even.members > 1) load_block(first, BLOCK_AT(p.members[0], even), load_step);

#pragma unroll 1
    for (int k = 0; k < p.order; k += 2) {
        LOOK_UP(turn_member, current, p.members, MAX_ORBIT, k);
        LOOK_UP(turn_member, next, p.members, MAX_ORBIT, k + 1);
        LOOK_UP(turn_member, after_next, p.members, MAX_ORBIT, k + 2);
        block_row for_even[PACK], for_odd[PACK];
        UNROLLED (i, PACK)
            for_odd[i] = first[i];
        if (k < odd.members) load_block(for_even, BLOCK_AT(*next, odd), load_step);
        if (k + 2 < even.members) load_block(for_odd, BLOCK_AT(*after_next, even), load_step);
        if (k < odd.members) hand_over(&tile[odd.in_tile], for_even);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

        if (k < even.members) {
            store_block(BLOCK_AT(*current, even), store_step, &tile[even.in_tile]);
            hand_over(&tile[even.in_tile], for_odd);
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        if (k + 1 < odd.members) store_block(BLOCK_AT(*next, odd), store_step, &tile[odd.in_tile]);
    }
}
