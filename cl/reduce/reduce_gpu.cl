// Template: NAME reduces one chunk for one block of outputs. Each work-item keeps OUTPUTS totals,
// and has DEPTH loads of PACK elements in flight for each pack of them. A pack lies along the kept
// axes if there are several outputs, and otherwise along the reduced ones. With MERGES, the
// elements are the states that an earlier pass left in `partials`. For a user's reduction, see
// map_reduce/map_reduce.cl for the way from here to the body.
//
// Takes from C:
//   NAME              the kernel's name
//   GROUP             work-items in a group
//   PACK              elements in one access
//   PACK_BYTES        bytes in a pack of the input
//   DEPTH             accesses that a work-item has in flight
//   OUTPUTS           totals that a work-item keeps
//   MERGES            1 if the kernel adds up the chunks of an earlier pass
//   PICKS_PARAMETERS  1 if the compiler cannot cheaply index an array in a kernel's parameters
//   input_t           an element of the input
//   COMPUTED          defined if a user's body computes the elements of a reduction
//   FIND              defined in a search
//   NANVAR            defined for a variance that skips NaN
//   LOADS             packs that a work-item computes at once
// From map_reduce/map_reduce.cl or reduce/input.cl:
//   source            where the elements come from
//   REDUCE_ARGUMENTS  the kernel's arguments, among them `partials` and `p`
//   OPEN_ARGUMENTS    declares `input`, `result` and `third`
// From map_reduce/map_reduce_gpu.cl:
//   COMPUTE_PACKS     runs a user's body for LOADS packs
// From reduce/operators.cl:
//   state             a partial result

#if MERGES
#define ELEMENT state
#define ELEMENTS global const state *
#else
#define ELEMENT input_t
#define ELEMENTS source
#endif
#define KEPT_PACK (OUTPUTS > 1 ? PACK : 1)
#define REDUCED_PACK (PACK / KEPT_PACK)
#define ACCUMULATE JOIN(NAME, _accumulate)

// A user's body is compiled for each element of a round, so there all rounds are of one kind.
#if defined(COMPUTED) && !MERGES
#define ALL_RAGGED 1
#else
#define ALL_RAGGED 0
#endif

#if defined(NANVAR) && !MERGES
#define POOLS 1
#else
#define POOLS 0
#endif

// Adds one round of elements to the totals. Only a ragged round tests for `end`.
INLINE void ACCUMULATE(state *total, const offsets *output, ELEMENTS input,
                       global const input_t *third, const reduce_parameters *p, count_t first,
                       count_t end, bool ragged)
{
    typedef union {
#if PACK == 1 || defined(COMPUTED)
        ELEMENT bits;
#elif PICKS_PARAMETERS && PACK > 4
        // With a uint4 here, AMD's and Intel's compilers keep narrow elements in memory.
        struct __attribute__((aligned(PACK_BYTES))) {
            uint word[PACK_BYTES / 4];
        } bits;
#else
        BITS(PACK_BYTES) bits;
#endif
        ELEMENT at[PACK];
    } pack;

    const count_t step = (count_t)p->reduced_ways.value * REDUCED_PACK;
    count_t position[DEPTH];
    offsets at[DEPTH];
    pack loaded[OUTPUTS / KEPT_PACK][DEPTH];
#if defined(COMPUTED) && !MERGES
    // Places past the end repeat the last pack, so that the user's body sees only true elements.
    UNROLLED (d, DEPTH)
        position[d] = min(first + d * step, end - REDUCED_PACK);
    locate_each(p->axes, p->reduced, position, at, DEPTH);

    offsets places[LOADS];
    input_t computed[LOADS][PACK];
    UNROLLED (j, LOADS)
        places[j] = add_offsets(output[j / DEPTH], at[j % DEPTH]);
    COMPUTE_PACKS(computed, input, places, p, OUTPUTS > 1 ? p->kept : p->reduced);
    UNROLLED (j, LOADS) {
        UNROLLED (k, PACK)
            loaded[j / DEPTH][j % DEPTH].at[k] = computed[j][k];
    }
#else
    UNROLLED (d, DEPTH)
        position[d] = first + d * step;
    locate_each(p->axes, p->reduced, position, at, DEPTH);

    UNROLLED (d, DEPTH) {
        UNROLLED (o, OUTPUTS / KEPT_PACK) {
            const index_t offset = output[o].of[SOURCE] + at[d].of[SOURCE];
            if (!ragged || first + d * step < end)
                loaded[o][d].bits = ((global const pack *)(input + offset))->bits;
        }
    }
#endif

    LOOK_UP(walk_axis, innermost, p->axes, LENGTH_OF(p->axes), p->reduced.first);
    UNROLLED (o, OUTPUTS) {
        state states[POOLS ? DEPTH * REDUCED_PACK : DEPTH];
        UNROLLED (d, DEPTH) {
            const bool exists = !ragged || first + d * step < end;
            state lifted[REDUCED_PACK];
            UNROLLED (k, REDUCED_PACK) {
                const ELEMENT element = loaded[o / KEPT_PACK][d].at[o % KEPT_PACK + k];
#if MERGES
                lifted[k] = element;
#else
                offsets here = at[d];
                move_along(&here, innermost->stride, k);
                lifted[k] = has_thresholds(p) && !exists
                                ? identity()
                                : lift_at(element, third, p, output[o], here);
#endif
            }
#if POOLS
            UNROLLED (k, REDUCED_PACK)
                states[d * REDUCED_PACK + k] = exists ? lifted[k] : identity();
#else
            states[d] = exists ? combine_tree(lifted, REDUCED_PACK) : identity();
#endif
        }
#if POOLS
        total[o] = combine(total[o], pool(states, DEPTH * REDUCED_PACK));
#else
        total[o] = combine(total[o], combine_tree(states, DEPTH));
#endif
    }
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
    const count_t output_step = KEPT_PACK > 1 ? 1 : kept_ways;
    const bool active = item < kept_ways * reduced_ways && first_output < (count_t)p.kept.count;

    count_t output[OUTPUTS];
    offsets at[OUTPUTS];
    state total[OUTPUTS];
    UNROLLED (o, OUTPUTS) {
        output[o] = inside(p.kept, first_output + o * output_step, 1);
        total[o] = identity();
    }
    locate_each(p.axes, p.kept, output, at, OUTPUTS);

#if MERGES
    ELEMENTS elements = partials;
#else
    ELEMENTS elements = input;
#endif
    const count_t start = chunk * (count_t)p.chunk_length;
    const count_t end = min(start + (count_t)p.chunk_length, (count_t)p.reduced.count);
    const count_t step = reduced_ways * REDUCED_PACK;
    count_t first = start + reduced_way * REDUCED_PACK;
#if defined(FIND) && !MERGES
    // After each round, the work-items tell each other which outputs need no more reading.
    local bool is_found[OUTPUTS][GROUP];
    local count_t last_searched;
    bool searches = false;
    UNROLLED (o, OUTPUTS) {
        const bool settled = is_settled(result, &p, at[o]);
        searches |= active && !settled;
        if (active && reduced_way == 0) is_found[o][kept_way] = settled;
    }
    if (item == 0) last_searched = start;
#pragma unroll 1
    for (count_t round = start;; round += DEPTH * step, first += DEPTH * step) {
        if (!ALL_RAGGED && searches && first + (DEPTH - 1) * step < end)
            ACCUMULATE(total, at, elements, third, &p, first, end, false);
        else if (searches && first < end)
            ACCUMULATE(total, at, elements, third, &p, first, end, true);
        if (round + DEPTH * step >= end) break;

        barrier(CLK_LOCAL_MEM_FENCE);
        if (last_searched != round) break;
        UNROLLED (o, OUTPUTS) {
            if (total[o] != NO_INDEX && p.in_index_order) is_found[o][kept_way] = true;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        searches = false;
        UNROLLED (o, OUTPUTS)
            searches |= active && !is_found[o][kept_way];
        if (searches) last_searched = round + DEPTH * step;
    }
#elif ALL_RAGGED
#pragma unroll 1
    for (; active && first < end; first += DEPTH * step)
        ACCUMULATE(total, at, elements, third, &p, first, end, true);
#else
#pragma unroll 1
    for (; active && first + (DEPTH - 1) * step < end; first += DEPTH * step)
        ACCUMULATE(total, at, elements, third, &p, first, end, false);
    if (active && first < end) ACCUMULATE(total, at, elements, third, &p, first, end, true);
#endif

    // Each step folds the upper half of the remaining work-items onto the lower.
    const uint item_step = p.reduced_is_inner ? 1 : kept_ways;
    for (uint left = reduced_ways; left > 1; left = (left + 1) / 2) {
        const uint lower = (left + 1) / 2;
        if (active && reduced_way >= lower && reduced_way < left) {
            UNROLLED (o, OUTPUTS)
                shared[o][item] = total[o];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (active && reduced_way + lower < left) {
            UNROLLED (o, OUTPUTS)
                total[o] = combine(total[o], shared[o][item + lower * item_step]);
        }
    }

    if (!active || reduced_way > 0) return;
    UNROLLED (o, OUTPUTS) {
        const count_t index = first_output + o * output_step;
        if (index >= (count_t)p.kept.count) break;
        if (p.chunks.value > 1)
            partials[chunk * p.kept.count + index] = total[o];
        else
            store_result(result, third, &p, at[o], total[o]);
    }
}

#undef ELEMENT
#undef ELEMENTS
#undef ALL_RAGGED
#undef POOLS
