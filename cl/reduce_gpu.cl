// Template: NAME reduces one chunk for one block of outputs. Each work-item keeps OUTPUTS totals,
// and has DEPTH loads of PACK elements in flight for each pack of them. A pack lies along the kept
// axes if there are several outputs, and otherwise along the reduced ones. With MERGES, the
// elements are the states that an earlier launch left in `partials`.

#if MERGES
#define ELEMENT state
#define LIFT(element, index) (element)
#else
#define ELEMENT input_t
#define LIFT(element, index) lift(element, index)
#endif
#define KEPT_PACK (OUTPUTS > 1 ? PACK : 1)
#define REDUCED_PACK (PACK / KEPT_PACK)
#define ACCUMULATE JOIN(NAME, _accumulate)

// Adds the positions first, first + step, ... to the totals. Only a ragged round tests for `end`.
INLINE void ACCUMULATE(state *total, global const ELEMENT *const *base, const reduce_parameters *p,
                       count_t first, count_t step, count_t end, bool ragged)
{
    typedef union {
#if PACK == 1
        ELEMENT bits;
#else
        BITS(PACK_BYTES) bits;
#endif
        ELEMENT at[PACK];
    } pack;

    count_t position[DEPTH];
    offsets at[DEPTH];
    UNROLLED (d, DEPTH)
        position[d] = first + d * step;
    locate_each(p->axes, p->reduced, position, at, DEPTH);

    pack loaded[OUTPUTS / KEPT_PACK][DEPTH];
    UNROLLED (d, DEPTH) {
        UNROLLED (o, OUTPUTS / KEPT_PACK) {
            if (!ragged || first + d * step < end)
                loaded[o][d].bits = ((global const pack *)(base[o] + at[d].of[SOURCE]))->bits;
        }
    }

    const index_t index_step = (index_t)p->axes[p->reduced.first].stride[TARGET];
    UNROLLED (o, OUTPUTS) {
        state states[DEPTH];
        UNROLLED (d, DEPTH) {
            const index_t index = (index_t)p->first_index + at[d].of[TARGET];
            state lifted[REDUCED_PACK];
            UNROLLED (k, REDUCED_PACK) {
                const ELEMENT element = loaded[o / KEPT_PACK][d].at[o % KEPT_PACK + k];
                lifted[k] = LIFT(element, index + k * index_step);
            }
            states[d] =
                !ragged || first + d * step < end ? combine_tree(lifted, REDUCED_PACK) : identity();
        }
        total[o] = combine(total[o], combine_tree(states, DEPTH));
    }
}

KERNEL_OF(GROUP)
NAME(global result_t *restrict result, global const input_t *restrict input,
     global state *restrict partials, reduce_parameters p)
{
    local state shared[OUTPUTS][GROUP];

    const uint lane = get_local_id(0);
    const uint kept_lanes = p.kept_lanes.value, reduced_lanes = p.reduced_lanes.value;
    count_t outer_lane = lane;
    const uint inner_lane =
        take_digit(&outer_lane, p.reduced_is_inner ? p.reduced_lanes : p.kept_lanes);
    const uint kept_lane = p.reduced_is_inner ? outer_lane : inner_lane;
    const uint reduced_lane = p.reduced_is_inner ? inner_lane : outer_lane;

    count_t block, chunk;
    split_job(&p, (count_t)get_group_id(0), &block, &chunk);
    const count_t first_output = block * kept_lanes * OUTPUTS + kept_lane * KEPT_PACK;
    const count_t output_step = KEPT_PACK > 1 ? 1 : kept_lanes;
    const bool active = lane < kept_lanes * reduced_lanes && first_output < (count_t)p.kept.count;

    count_t output[OUTPUTS];
    offsets at[OUTPUTS];
    state total[OUTPUTS];
    UNROLLED (o, OUTPUTS) {
        output[o] = inside(p.kept, first_output + o * output_step, 1);
        total[o] = identity();
    }
    locate_each(p.axes, p.kept, output, at, OUTPUTS);

    if (active) {
        global const ELEMENT *base[OUTPUTS];
        UNROLLED (o, OUTPUTS) {
            base[o] = (MERGES ? (global const ELEMENT *)partials : (global const ELEMENT *)input) +
                      p.offset[SOURCE] + at[o].of[SOURCE];
        }
        const count_t start = chunk * (count_t)p.chunk_length;
        const count_t end = min(start + (count_t)p.chunk_length, (count_t)p.reduced.count);
        const count_t step = reduced_lanes * REDUCED_PACK;
        count_t first = start + reduced_lane * REDUCED_PACK;
#pragma unroll 1
        for (; first + (DEPTH - 1) * step < end; first += DEPTH * step)
            ACCUMULATE(total, base, &p, first, step, end, false);
        if (first < end) ACCUMULATE(total, base, &p, first, step, end, true);
    }

    // Each step folds the upper half of the remaining lanes onto the lower.
    const uint lane_step = p.reduced_is_inner ? 1 : kept_lanes;
    for (uint left = reduced_lanes; left > 1; left = (left + 1) / 2) {
        const uint lower = (left + 1) / 2;
        if (active && reduced_lane >= lower && reduced_lane < left) {
            UNROLLED (o, OUTPUTS)
                shared[o][lane] = total[o];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (active && reduced_lane + lower < left) {
            UNROLLED (o, OUTPUTS)
                total[o] = combine(total[o], shared[o][lane + lower * lane_step]);
        }
    }

    if (!active || reduced_lane > 0) return;
    UNROLLED (o, OUTPUTS) {
        const count_t index = first_output + o * output_step;
        if (index >= (count_t)p.kept.count) break;
        if (p.chunks.value > 1)
            partials[chunk * p.kept.count + index] = total[o];
        else
            result[p.offset[TARGET] + at[o].of[TARGET]] = finish(total[o]);
    }
}

#undef ELEMENT
#undef LIFT
#undef KEPT_PACK
#undef REDUCED_PACK
#undef ACCUMULATE
