// Reduces so few elements for each output that one work-item takes them all, for several outputs.
//
// Takes from C:
//   NAME              the kernel's name
//   GROUP             work-items in a group
//   OUTPUTS           totals that a work-item keeps
//   input_t           an element of the input
//   COMPUTED          defined if a user's body computes the elements of a reduction
// From map_reduce/map_reduce.cl or reduce/input.cl:
//   REDUCE_ARGUMENTS  the kernel's arguments, among them `partials` and `p`
//   OPEN_ARGUMENTS    declares `input`, `result` and `third`
// From map_reduce/map_reduce_gpu.cl:
//   COMPUTE_PACKS     runs a user's body for LOADS packs
// From reduce/operators.cl:
//   state             a partial result

KERNEL_OF(GROUP) NAME(REDUCE_ARGUMENTS)
{
    const count_t first = GROUP_INDEX * (GROUP * OUTPUTS) + (count_t)get_local_id(0);
    if (first >= (count_t)p.kept.count) return;
    OPEN_ARGUMENTS;

    count_t output[OUTPUTS];
    offsets at[OUTPUTS];
    state total[OUTPUTS];
    UNROLLED (o, OUTPUTS) {
        output[o] = inside(p.kept, first + o * GROUP, 1);
        total[o] = identity();
    }
    locate_each(p.axes, p.kept, output, at, OUTPUTS);

#pragma unroll 2
    for (count_t position = 0; position < (count_t)p.reduced.count; position++) {
        const offsets within = locate(p.axes, p.reduced, position);
        input_t loaded[OUTPUTS][1];
#ifdef COMPUTED
        offsets places[OUTPUTS];
        UNROLLED (o, OUTPUTS)
            places[o] = add_offsets(at[o], within);
        COMPUTE_PACKS(loaded, input, places, &p, p.kept);
#else
        UNROLLED (o, OUTPUTS)
            loaded[o][0] = input[at[o].of[SOURCE] + within.of[SOURCE]];
#endif
        UNROLLED (o, OUTPUTS)
            total[o] = combine(total[o], lift_at(loaded[o][0], third, &p, at[o], within));
    }

    UNROLLED (o, OUTPUTS) {
        if (first + o * GROUP < (count_t)p.kept.count)
            store_result(result, third, &p, at[o], total[o]);
    }
}
