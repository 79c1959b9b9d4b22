// Template: NAME moves each tile of an orbit onto the one before, in blocks of PACK x PACK
// elements. Work-items run along u in the even members and along v in the odd ones, which is the
// order of memory in both. The two kinds trade their blocks through one tile of local memory.
//
// Takes from C:
//   NAME        the kernel's name
//   GROUP       work-items in a group
//   PACK        elements in one access
//   PACK_BYTES  bytes in a pack of the input
//   DEPTH       blocks of each member that a work-item holds
//   VOLUME      the most blocks in a box
//   source_t    an element of the source
// From turn/held_gpu.cl:
//   held_block  a block that a work-item looks after
// From turn/turn.cl:
//   corner      where a box begins

#define PACK_BITS BITS(PACK_BYTES)
#define load_block JOIN(NAME, _load)
#define store_block JOIN(NAME, _store)

// Transposes the block. A turn's flips come from the order in which rows are loaded and stored.
INLINE void load_block(PACK_BITS *block, global const source_t *lowest, index_t step)
{
    union {
        PACK_BITS bits;
        source_t at[PACK];
    } row[PACK], column;

    lowest -= min(step, (index_t)0) * (PACK - 1);
    UNROLLED (j, PACK)
        row[j].bits = *(global const PACK_BITS *)(lowest + j * step);
    UNROLLED (i, PACK) {
        UNROLLED (j, PACK)
            column.at[j] = row[j].at[i];
        block[i] = column.bits;
    }
}

INLINE void store_block(global source_t *lowest, index_t step, local const PACK_BITS *in_tile)
{
    lowest -= min(step, (index_t)0) * (PACK - 1);
    UNROLLED (i, PACK)
        *(global PACK_BITS *)(lowest + i * step) = in_tile[i * BOX_ROOM(VOLUME)];
}

KERNEL_OF(GROUP) NAME(global source_t *array, turn_parameters p)
{
    local PACK_BITS tile[PACK * BOX_ROOM(VOLUME)];
    const corner at = locate_box(p.grid, p.order, GROUP_INDEX);
    const index_t load_step = (index_t)p.row_step[SOURCE], store_step = (index_t)p.row_step[TARGET];
    array = START_AT(source_t, array, p.offset);

    held_block even[DEPTH], odd[DEPTH];
    count_t matrix[DEPTH];
    UNROLLED (s, DEPTH) {
        count_t layer = (count_t)get_local_id(0) + s * GROUP;
        const uint lead = take_digit(&layer, p.grid.lead);
        const uint x = take_digit(&layer, p.grid.side), y = take_digit(&layer, p.grid.side);
        const count_t in_box = layer * (count_t)p.grid.lead.value + lead;
        matrix[s] = at.matrix + in_box;
        even[s] = hold_block(p.grid, p.order, at, (uint2)(x, y), layer, lead);
        odd[s] = hold_block(p.grid, p.order, at, (uint2)(y, x), layer, lead);
        if (in_box >= (count_t)p.grid.matrices || matrix[s] >= (count_t)p.batch.count) {
            even[s].members = odd[s].members = 0;
            matrix[s] = 0;
        }
    }
    offsets base[DEPTH];
    locate_each(p.axes, p.batch, matrix, base, DEPTH);
#define BLOCK_AT(member, kind)                                                                     \
    (array + (base[s].of[TARGET] + place_in(member, kind[s].u, kind[s].v)))

    // The first round overwrites the first member, which the last round needs.
    PACK_BITS first[DEPTH][PACK];
    UNROLLED (s, DEPTH)
        if (even[s].members > 1) load_block(first[s], BLOCK_AT(p.members[0], even), load_step);

#pragma unroll 1
    for (int k = 0; k < p.order; k += 2) {
        LOOK_UP(turn_member, current, p.members, MAX_ORBIT, k);
        LOOK_UP(turn_member, next, p.members, MAX_ORBIT, k + 1);
        LOOK_UP(turn_member, after_next, p.members, MAX_ORBIT, k + 2);
        PACK_BITS for_even[DEPTH][PACK], for_odd[DEPTH][PACK];
        UNROLLED (s, DEPTH) {
            UNROLLED (i, PACK)
                for_odd[s][i] = first[s][i];
            if (k < odd[s].members) load_block(for_even[s], BLOCK_AT(*next, odd), load_step);
            if (k + 2 < even[s].members)
                load_block(for_odd[s], BLOCK_AT(*after_next, even), load_step);
        }
        UNROLLED (s, DEPTH) {
            if (k >= odd[s].members) continue;
            UNROLLED (i, PACK)
                tile[i * BOX_ROOM(VOLUME) + odd[s].in_tile] = for_even[s][i];
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

        UNROLLED (s, DEPTH) {
            if (k >= even[s].members) continue;
            store_block(BLOCK_AT(*current, even), store_step, &tile[even[s].in_tile]);
            UNROLLED (i, PACK)
                tile[i * BOX_ROOM(VOLUME) + even[s].in_tile] = for_odd[s][i];
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        UNROLLED (s, DEPTH)
            if (k + 1 < odd[s].members)
                store_block(BLOCK_AT(*next, odd), store_step, &tile[odd[s].in_tile]);
    }
}
