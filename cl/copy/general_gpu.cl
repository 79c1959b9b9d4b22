// Copies any layout, element by element in the target's order.
//
// Takes from C:
//   GROUP     work-items in a group
//   DEPTH     accesses that a work-item has in flight
//   source_t  an element of the source
//   target_t  an element of the target
//   convert   makes a target_t of a source_t

KERNEL_OF(GROUP)
copy_general(global target_t *restrict target, global const source_t *restrict source,
             flat_parameters p)
{
    const count_t first = GROUP_INDEX * (GROUP * DEPTH) + (count_t)get_local_id(0);
    if (first >= (count_t)p.all.count) return;
    target = START_AT(target_t, target, p.offset[TARGET]);
    source = START_AT(source_t, source, p.offset[SOURCE]);

    count_t index[DEPTH];
    offsets at[DEPTH];
    UNROLLED (k, DEPTH)
        index[k] = inside(p.all, first + k * GROUP, 1);
    locate_each(p.axes, p.all, index, at, DEPTH);

    source_t value[DEPTH];
    UNROLLED (k, DEPTH)
        value[k] = source[at[k].of[SOURCE]];
    UNROLLED (k, DEPTH) {
        if (first + k * GROUP < (count_t)p.all.count) target[at[k].of[TARGET]] = convert(value[k]);
    }
}
