// The kernel by which values follow their keys on a GPU.
//
// Takes from C:
//   NAME, GROUP, DEPTH
// From sort/follow.cl:
//   FOLLOW_ARGUMENTS, BY_VALUE_WIDTH, find_value

KERNEL_OF(GROUP) NAME(FOLLOW_ARGUMENTS, follow_parameters p)
{
    if (!p.all.count) return;
    const count_t first = GROUP_INDEX * GROUP * DEPTH + get_local_id(0);
    count_t flat[DEPTH];
    offsets at[DEPTH];
    long from[DEPTH];
    UNROLLED (k, DEPTH)
        flat[k] = inside(p.all, first + k * GROUP, 1);
    locate_each(p.axes, p.all, flat, at, DEPTH);
    UNROLLED (k, DEPTH)
        from[k] = find_value(indices, &p, at[k]);

#define MOVE(type)                                                                                 \
    {                                                                                              \
        type moved[DEPTH];                                                                         \
        UNROLLED (k, DEPTH)                                                                        \
            moved[k] = ((global const type *)values)[from[k]];                                     \
        UNROLLED (k, DEPTH) {                                                                      \
            if (first + k * GROUP < p.all.count)                                                   \
                ((global type *)sorted)[p.offset[TARGET] + at[k].of[TARGET]] = moved[k];           \
        }                                                                                          \
    }
    BY_VALUE_WIDTH(p, MOVE)
}
