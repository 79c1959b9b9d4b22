// Template: NAME reads a box of axes in the source's order, PACK elements at a time, and scatters
// it into local memory in the target's order. From there it leaves in whole aligned sectors.

KERNEL_OF(GROUP)
NAME(global target_t *restrict target, global const source_t *restrict source, packed_parameters p)
{
#if PACK == 1
    typedef source_t source_pack;
#else
    typedef BITS(PACK_BYTES) source_pack;
#endif
    local target_t box[BOX_ROOM] __attribute__((aligned(VECTOR_BYTES)));
    local box_entry slots[MAX_BOX_SLOTS] __attribute__((aligned(VECTOR_BYTES)));
    local box_entry rows[MAX_BOX_ROWS];

    const box_position position = locate_box(&p);

    // Entries past the end repeat the last slot, so that loads need no test.
    const int lane = get_local_id(0);
    const int slot_count = position.exists * (int)p.passes.pieces.value * (int)p.slots.count;
    for (int slot = lane; slot / DEPTH * DEPTH < slot_count; slot += GROUP) {
        count_t rest = min(slot, slot_count - 1);
        const count_t pass = take_digit(&rest, p.passes.pieces);
        offsets within = locate(p.axes, p.slots, rest);
        move_to_piece(&within, &p.passes, pass);
        slots[slot] = enter(&p, position.corner, within, SOURCE);
    }
    for (int row = GROUP - 1 - lane; row < (int)p.rows.count; row += GROUP)
        rows[row] = enter(&p, position.corner, locate(p.axes, p.rows, row), TARGET);

    count_t index[PACK];
    offsets at[PACK];
    UNROLLED (j, PACK)
        index[j] = lane * PACK + j;
    locate_each(p.axes, p.lanes, index, at, PACK);
    barrier(CLK_LOCAL_MEM_FENCE);

    source += p.offset[SOURCE] + at[0].of[SOURCE];
#pragma unroll 1
    for (int first = 0; first < slot_count && lane * PACK < (int)p.lanes.count; first += DEPTH) {
        union {
            source_pack bits;
            source_t at[PACK];
        } loaded[DEPTH];
        UNROLLED (k, DEPTH)
            loaded[k].bits = *(global const source_pack *)(source + slots[first + k].offset);
        UNROLLED (k, DEPTH) {
            const int place = (int)p.first_place + slots[first + k].place;
            UNROLLED (j, PACK)
                box[place + (int)at[j].of[THIRD]] = convert(loaded[k].at[j]);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    target += p.offset[TARGET];
    if (position.exists) write_whole_sectors(target, box, rows, &p);
    if (position.has_head) write_ragged_ends(target, box, rows, &p, false);
    if (position.has_tail) write_ragged_ends(target, box, rows, &p, true);
}
