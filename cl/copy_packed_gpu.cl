// Template: NAME gathers a box of short axes into local memory in the source's order, and writes it
// out in the target's. Every access to either array moves PACK elements.

KERNEL_OF(GROUP)
NAME(global target_t *restrict target, global const source_t *restrict source, packed_parameters p)
{
#if PACK == 1
    typedef source_t source_pack;
    typedef target_t target_pack;
#else
    typedef BITS(PACK_BYTES) source_pack;
    typedef BITS(PACK_BYTES) target_pack;
#endif
    local source_t box[BOX_ROOM] __attribute__((aligned(16)));
    local index_t slot_offset[2][MAX_BOX_SLOTS] __attribute__((aligned(16)));
    local int slot_place[2][MAX_BOX_SLOTS] __attribute__((aligned(16)));

    // Entries past the end repeat the last slot, so that loads need no test.
    const uint lane = get_local_id(0);
    UNROLLED (side, 2) {
        const int slot = side == SOURCE ? lane : GROUP - 1 - lane;
        const int slots = count_slots(&p.route[side]);
        if (slot / DEPTH * DEPTH >= slots) continue;
        const offsets at = locate_slot(&p, side, min(slot, slots - 1));
        slot_offset[side][slot] = at.of[side];
        slot_place[side][slot] = (int)at.of[THIRD];
    }
    const offsets from = locate(p.axes, p.route[SOURCE].lanes, lane * PACK);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (lane * PACK < (uint)p.route[SOURCE].lanes.count) {
        source += p.route[SOURCE].offset + from.of[SOURCE];
        local source_t *place = box + (int)from.of[THIRD];
        for (int first = 0; first < count_slots(&p.route[SOURCE]); first += DEPTH) {
            source_pack bits[DEPTH];
            UNROLLED (k, DEPTH)
                bits[k] = *(global const source_pack *)(source + slot_offset[SOURCE][first + k]);
            UNROLLED (k, DEPTH)
                *(local source_pack *)(place + slot_place[SOURCE][first + k]) = bits[k];
        }
    }
    count_t index[PACK];
    offsets to[PACK];
    UNROLLED (j, PACK)
        index[j] = lane * PACK + j;
    locate_each(p.axes, p.route[TARGET].lanes, index, to, PACK);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (lane * PACK >= (uint)p.route[TARGET].lanes.count) return;
    target += p.route[TARGET].offset + to[0].of[TARGET];
    const int slots = count_slots(&p.route[TARGET]);
    for (int first = 0; first < slots; first += DEPTH) {
        UNROLLED (k, DEPTH) {
            const int place = (int)p.route[TARGET].place + slot_place[TARGET][first + k];
            union {
                target_pack bits;
                target_t at[PACK];
            } pack;
            UNROLLED (j, PACK)
                pack.at[j] = convert(box[place + (int)to[j].of[THIRD]]);
            if (first + k < slots)
                *(global target_pack *)(target + slot_offset[TARGET][first + k]) = pack.bits;
        }
    }
}
