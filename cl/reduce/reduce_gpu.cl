// Template: NAME reduces one chunk for one block of outputs. Each work-item keeps OUTPUTS totals,
// and adds to them in the rounds of reduce/round_gpu.cl. For a user's reduction, see
// map_reduce/map_reduce.cl for the way from here to the body.
//
// Takes from C:
//   NAME              the kernel's name
//   GROUP             work-items in a group
//   DEPTH             accesses that a work-item has in flight
//   OUTPUTS           totals that a work-item keeps
//   FIND              defined in a search
// From map_reduce/map_reduce.cl or reduce/input.cl:
//   REDUCE_ARGUMENTS  the kernel's arguments, among them `partials` and `p`
//   OPEN_ARGUMENTS    declares `input`, `result` and `third`
// From reduce/operators.cl:
//   state             a partial result
// From reduce/round_gpu.cl:
//   KEPT_PACK         the outputs that one access serves
//   REDUCED_PACK      the elements that it has for each

// A row's last pack of outputs is moved back to end with the row. Returns how far.
INLINE int OF_KERNEL(locate_outputs)(offsets *at, const reduce_parameters *p, count_t first)
{
#if KEPT_PACK > 1
    LOOK_UP(walk_axis, row, p->axes, LENGTH_OF(p->axes), p->kept.first);
    count_t rest = first = inside(p->kept, first, KEPT_PACK);
    const index_t end = (index_t)take_digit(&rest, row->length) + KEPT_PACK;
    const int back = p->row_length ? (int)max(end - (index_t)p->row_length, (index_t)0) : 0;
    const offsets start = locate(p->axes, p->kept, first - back);
    UNROLLED (o, OUTPUTS) {
        at[o] = start;
        move_along(&at[o], row->stride, o);
    }
    return back;
#else
    count_t output[OUTPUTS];
    UNROLLED (o, OUTPUTS)
        output[o] = inside(p->kept, first + o * (count_t)p->kept_ways.value, 1);
    locate_each(p->axes, p->kept, output, at, OUTPUTS);
    return 0;
#endif
}

KERNEL_OF(GROUP) NAME(REDUCE_ARGUMENTS)
{
    local state shared[OUTPUTS][GROUP];
    OPEN_ARGUMENTS;

    const uint item = get_local_id(0);
    const uint kept_ways = p.kept_ways.value, reduced_ways = p.reduced_ways.value;
    count_t outer_way = item;
    const uint inner_way =
        take_digit(&outer_way, p.reduced_is_inner ? p.reduced_ways : p.kept_ways);
    const uint kept_way = p.reduced_is_inner ? outer_way : inner_way;
    const uint reduced_way = p.reduced_is_inner ? inner_way : outer_way;

    count_t block, chunk;
    split_job(&p, GROUP_INDEX, &block, &chunk);
    const count_t first_output = block * kept_ways * OUTPUTS + kept_way * KEPT_PACK;
    const bool active = item < kept_ways * reduced_ways && first_output < (count_t)p.kept.count;

    offsets at[OUTPUTS];
    const int repeated = OF_KERNEL(locate_outputs)(at, &p, first_output);
    state total[OUTPUTS];
    UNROLLED (o, OUTPUTS)
        total[o] = identity();

    const count_t start = chunk * (count_t)p.chunk_length;
    const count_t end = min(start + (count_t)p.chunk_length, (count_t)p.reduced.count);
    const count_t step = DEPTH * reduced_ways * REDUCED_PACK;
    count_t first = start + reduced_way * REDUCED_PACK;
#ifdef FIND
    // After each round, the work-items tell each other which outputs need no more reading.
    local bool is_found[OUTPUTS][GROUP];
    local count_t last_searched;
    bool searches = false;
    UNROLLED (o, OUTPUTS) {
        const bool settled = o < repeated || is_settled(result, &p, at[o]);
        searches |= active && !settled;
        if (active && reduced_way == 0) is_found[o][kept_way] = settled;
    }
    if (item == 0) last_searched = start;
#pragma unroll 1
    for (count_t round = start;; round += step, first += step) {
        if (searches && first < end) OF_KERNEL(round)(total, at, input, third, &p, first, end);
        if (round + step >= end) break;

        barrier(CLK_LOCAL_MEM_FENCE);
        if (last_searched != round) break;
        UNROLLED (o, OUTPUTS) {
            if (total[o] != NO_INDEX && p.in_index_order) is_found[o][kept_way] = true;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        searches = false;
        UNROLLED (o, OUTPUTS)
            searches |= active && !is_found[o][kept_way];
        if (searches) last_searched = round + step;
    }
#else
#pragma unroll 1
    for (; active && first < end; first += step)
        OF_KERNEL(round)(total, at, input, third, &p, first, end);
#endif

    OF_KERNEL(fold)
    (total, shared, active ? reduced_way : reduced_ways, reduced_ways,
     p.reduced_is_inner ? 1 : kept_ways);

    if (!active || reduced_way > 0) return;
    UNROLLED (o, OUTPUTS) {
        const count_t index = first_output - repeated + o * (KEPT_PACK > 1 ? 1 : kept_ways);
        if (o < repeated || index >= (count_t)p.kept.count) continue;
        if (p.chunks.value > 1)
            partials[chunk * p.kept.count + index] = total[o];
        else
            store_result(result, third, &p, at[o], total[o]);
    }
}
