// A loop over a work-item's share of `count` independent indices.

#define FOR_EACH(index, count, share, statement)                                                   \
    const long first = get_global_id(0) * (share), end = min(first + (share), (long)(count));      \
    for (long index = first; index < end; index++) {                                               \
        statement;                                                                                 \
    }

// Loops over a batch. In one that loads from anywhere, vectors would be filled lane by lane, and
// the processor overlaps its rounds without them.
#define IN_BATCH(index, count)                                                                     \
    VECTORISED                                                                                     \
    for (int index = 0; index < (count); index++)
#define SCATTERED(index, count)                                                                    \
    ONE_BY_ONE                                                                                     \
    for (int index = 0; index < (count); index++)
#ifdef RUNS_ON_CPU
#define ONE_BY_ONE _Pragma("clang loop unroll(disable) vectorize(disable) interleave(disable)")
#else
#define ONE_BY_ONE
#endif
