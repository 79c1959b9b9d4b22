// A loop over a work-item's share of `count` independent indices.

#define EACH_KERNEL KERNEL_OF(1)
#define FOR_EACH(index, count, share, statement)                                                   \
    const long first = get_global_id(0) * (share), end = min(first + (share), (long)(count));      \
    for (long index = first; index < end; index++) {                                               \
        statement;                                                                                 \
    }

// A loop over a batch. The processor overlaps its rounds without help.
#define IN_BATCH(index, count) _Pragma("unroll 1") for (int index = 0; index < (count); index++)
