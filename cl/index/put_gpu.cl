// Template: NAME writes the slice of each position that holds a slot. A chunk is one slot, and the
// planner counts a pack as one element.
//
// Takes from C:
//   NAME        the kernel's name
//   GROUP       work-items in a group
//   DEPTH       packs that each one moves
//   PACK_BYTES  bytes in a pack

KERNEL_OF(GROUP)
NAME(global BITS(PACK_BYTES) *restrict target, global const BITS(PACK_BYTES) *restrict source,
     global const uchar *restrict keys, global const uint *restrict ledger, scatter_parameters p)
{
    typedef BITS(PACK_BYTES) pack_t;
    const count_t first = GROUP_INDEX * (GROUP * DEPTH) + (count_t)get_local_id(0);
    if (first >= (count_t)p.items || ledger[LEDGER_VETO]) return;
    target = START_AT(pack_t, target, p.offset[TARGET]);
    source = START_AT(pack_t, source, p.offset[SOURCE]);

    count_t inner[DEPTH], outer[DEPTH], key[DEPTH], position[DEPTH];
    uint holder[DEPTH];
    UNROLLED (k, DEPTH) {
        outer[k] = min(first + k * GROUP, (count_t)p.items - 1);
        inner[k] = take_digit(&outer[k], p.inner_count);
        key[k] = take_digit(&outer[k], p.chunks);
        holder[k] = ledger[LEDGER_CLAIMS + key[k]];
    }
    UNROLLED (k, DEPTH)
        position[k] = (count_t)p.keys.first + max(holder[k], 1U) - 1;
    if (p.keys.hash_shift) {
        UNROLLED (k, DEPTH)
            key[k] = load_key(keys, position[k], p.keys.key_width);
    }

    offsets within[DEPTH], beyond[DEPTH], slice[DEPTH];
    locate_each(p.axes, p.inner, inner, within, DEPTH);
    locate_each(p.axes, p.outer, outer, beyond, DEPTH);
    locate_each(p.axes, p.positions, position, slice, DEPTH);

    pack_t value[DEPTH];
    UNROLLED (k, DEPTH)
        value[k] = source[within[k].of[SOURCE] + beyond[k].of[SOURCE] + slice[k].of[SOURCE]];
    UNROLLED (k, DEPTH) {
        const index_t at = within[k].of[TARGET] + beyond[k].of[TARGET];
        if (holder[k] && first + k * GROUP < (count_t)p.items)
            target[at + (index_t)key[k] * (index_t)p.step] = value[k];
    }
}
