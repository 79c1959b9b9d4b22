// Template: NAME swaps each pack of PACK elements (TARGET) with its mirror image (SOURCE). The walk
// covers half the array. It also covers a middle slab whole, where the lower of a pair swaps both.
//
// Takes from C:
//   NAME        the kernel's name
//   GROUP       work-items in a group
//   PACK        elements in one access
//   PACK_BYTES  bytes in a pack of the input
//   DEPTH       accesses that a work-item has in flight
//   source_t    an element of the source

KERNEL_OF(GROUP) NAME(global source_t *array, flat_parameters p)
{
    typedef BITS(PACK_BYTES) pack;

    const count_t first = GROUP_INDEX * (GROUP * DEPTH) + (count_t)get_local_id(0);
    if (first >= (count_t)p.all.count) return;
    array = START_AT(source_t, array, p.offset[TARGET]);
    const index_t mirror = (index_t)(p.offset[SOURCE] - p.offset[TARGET]);

    count_t index[DEPTH];
    offsets at[DEPTH];
    UNROLLED (k, DEPTH)
        index[k] = inside(p.all, first + k * GROUP, 1);
    locate_each(p.axes, p.all, index, at, DEPTH);

    bool swaps[DEPTH];
    pack low[DEPTH], high[DEPTH];
    UNROLLED (k, DEPTH) {
        at[k].of[SOURCE] += mirror;
        swaps[k] = first + k * GROUP < (count_t)p.all.count && at[k].of[TARGET] <= at[k].of[SOURCE];
        if (!swaps[k]) continue;
        low[k] = *(global pack *)(array + at[k].of[TARGET]);
        high[k] = *(global pack *)(array + at[k].of[SOURCE]);
    }
    UNROLLED (k, DEPTH) {
        if (!swaps[k]) continue;
#if PACK > 1
        if (p.row_step < 0) {
            low[k] = reversed(low[k]);
            high[k] = reversed(high[k]);
        }
#endif
        *(global pack *)(array + at[k].of[TARGET]) = high[k];
        *(global pack *)(array + at[k].of[SOURCE]) = low[k];
    }
}
