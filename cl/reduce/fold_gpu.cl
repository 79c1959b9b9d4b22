// Template: combines the totals of the work-items of kernel NAME that share outputs.
//
// Takes from C:
//   GROUP    work-items in a group
//   OUTPUTS  totals that a work-item keeps
//   MERGES   1 if the kernel adds up the chunks of an earlier pass
// From reduce/operators.cl:
//   state    a partial result
//   merged   the same for several chunks

#if MERGES
typedef merged OF_KERNEL(total);
#else
typedef state OF_KERNEL(total);
#endif

// This work-item is `way` of `ways` that lie `item_step` apart. Each step folds the upper half of
// those that remain onto the lower, so the first ends with all. An idle one has no way below
// `ways`.
INLINE void OF_KERNEL(fold)(OF_KERNEL(total) * total, local OF_KERNEL(total) (*shared)[GROUP],
                            uint way, uint ways, uint item_step)
{
    const uint item = get_local_id(0);
    for (uint left = ways; left > 1; left = (left + 1) / 2) {
        const uint lower = (left + 1) / 2;
        if (way >= lower && way < left) {
            UNROLLED (o, OUTPUTS)
                shared[o][item] = total[o];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (way + lower < left) {
            UNROLLED (o, OUTPUTS)
                total[o] = merge(total[o], shared[o][item + lower * item_step]);
        }
    }
}
