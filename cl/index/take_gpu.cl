// Template: NAME takes elements by their indices. The planner counts a pack as one element.
//
// Takes from C:
//   NAME        the kernel's name
//   GROUP       work-items in a group
//   DEPTH       packs that each one moves
//   PACK_BYTES  bytes in a pack

KERNEL_OF(GROUP)
NAME(global BITS(PACK_BYTES) *restrict target, global const BITS(PACK_BYTES) *restrict source,
     global const uchar *restrict indices, global stray_report *report, lookup_parameters p)
{
    typedef BITS(PACK_BYTES) pack_t;
    const count_t first = GROUP_INDEX * (GROUP * DEPTH) + (count_t)get_local_id(0);
    if (first >= (count_t)p.all.count) return;
    target = START_AT(pack_t, target, p.offset[TARGET]);
    source = START_AT(pack_t, source, p.offset[SOURCE]);

    offsets at[DEPTH];
    index_t place[DEPTH];
    look_up(&p, indices, report, first, GROUP, DEPTH, at, place);

    // A test around each load would keep them from being issued together.
    pack_t value[DEPTH];
    UNROLLED (k, DEPTH)
        value[k] = source[at[k].of[SOURCE] + max(place[k], (index_t)0) * (index_t)p.stride];
    UNROLLED (k, DEPTH) {
        if (first + k * GROUP < (count_t)p.all.count)
            target[at[k].of[TARGET]] = place[k] == STRAY ? (pack_t)0 : value[k];
    }
}
