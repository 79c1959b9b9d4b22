// What the reduction kernels of both shapes share.

// A tree keeps rounding errors small and leaves the additions independent. `count` is a constant
// power of two.
INLINE state combine_tree(state *states, int count)
{
#pragma unroll
    for (int span = 1; span < count; span *= 2) {
        UNROLLED (pair, count / span / 2)
            states[2 * pair * span] =
                combine(states[2 * pair * span], states[(2 * pair + 1) * span]);
    }
    return states[0];
}

// Neighbouring jobs read neighbouring memory.
INLINE void split_job(const reduce_parameters *p, count_t job, count_t *block, count_t *chunk)
{
    const count_t inner = take_digit(&job, p->reduced_is_inner ? p->chunks : p->blocks);
    *block = p->reduced_is_inner ? job : inner;
    *chunk = p->reduced_is_inner ? inner : job;
}
