// Merges the states that an earlier pass left in `partials`, one for each chunk of each output.
//
// Takes from C:
//   NAME              the kernel's name
//   GROUP             work-items in a group
//   DEPTH             accesses that a work-item has in flight
// From map_reduce/map_reduce.cl or reduce/input.cl:
//   REDUCE_ARGUMENTS  the kernel's arguments, among them `partials` and `p`
//   OPEN_ARGUMENTS    declares `input`, `result` and `third`
// From reduce/operators.cl:
//   state             a partial result
//   merged            the same for several chunks

KERNEL_OF(GROUP) NAME(REDUCE_ARGUMENTS)
{
    local merged shared[1][GROUP];
    OPEN_ARGUMENTS;

    const uint kept_ways = p.kept_ways.value, ways = p.reduced_ways.value;
    count_t way = get_local_id(0);
    const count_t output = GROUP_INDEX * kept_ways + take_digit(&way, p.kept_ways);
    const bool active = way < ways && output < (count_t)p.kept.count;
    const offsets at = locate(p.axes, p.kept, inside(p.kept, output, 1));
    LOOK_UP(walk_axis, chunks, p.axes, LENGTH_OF(p.axes), p.reduced.first);

    merged total[1]; // Mesa 22.3 crashes on a lone struct that is indexed.
    total[0] = identity();
#pragma unroll 1
    for (count_t first = way; active && first < (count_t)p.reduced.count; first += DEPTH * ways) {
        state loaded[DEPTH];
        UNROLLED (d, DEPTH) {
            const index_t chunk = inside(p.reduced, first + d * ways, 1);
            loaded[d] = partials[at.of[SOURCE] + chunk * (index_t)chunks->stride[SOURCE]];
        }
        UNROLLED (d, DEPTH) {
            if (first + d * ways >= (count_t)p.reduced.count) loaded[d] = identity();
        }
        if (sizeof(merged) > sizeof(state)) {
            UNROLLED (d, DEPTH)
                total[0] = merge(total[0], loaded[d]);
        } else {
            total[0] = merge(total[0], combine_tree(loaded, DEPTH));
        }
    }

    OF_KERNEL(fold)(total, shared, active ? way : ways, ways, kept_ways);
    if (active && way == 0) store_result(result, third, &p, at, total[0]);
}
