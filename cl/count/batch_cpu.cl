// On a CPU, a batch is a short array, and each loop over it is vectorised.
//
// Takes from C:
//   VOLUME    values in a batch
//   WEIGHTED  1 if each value has a weight
//   source_t  an element of the source
//   value_t   the same in arithmetic

#define BATCH VOLUME
#define IN_BATCH(k) VECTORISED_IF_SAFE for (int k = 0; k < BATCH; k++)

#define EACH_JOB(job, count)                                                                       \
    for (long job = get_group_id(0) * p.share, end = min(job + p.share, count); job < end; job++)

#define LOAD_RUN(to, convert, from, step, count)                                                   \
    if ((step) == 1 && (count) == BATCH) {                                                         \
        for (int k = 0; k < BATCH; k += LINE_BYTES / sizeof *(from))                               \
            PREFETCH((from) + k + AHEAD_BYTES / sizeof *(from));                                   \
        IN_BATCH (k)                                                                               \
            (to)[k] = convert((from)[k]);                                                          \
    } else {                                                                                       \
        _Pragma("unroll 1") for (long k = 0; k < (count); k++)(to)[k] =                            \
            convert((from)[k * (step)]);                                                           \
    }

typedef struct {
    cursor rows;
    long column;
} reader;

// Loads the next `count` elements, from as many rows as that takes. The rest repeat the first.
INLINE void load_batch(value_t *value, ulong *weight, const tally_parameters *p,
                       global const source_t *source, global const uchar *weights, reader *at,
                       long count)
{
    const walk_axis *row = &p->axes[0];
    for (long done = 0, run; done < count; done += run) {
        run = min(count - done, row->length.value - at->column);
        offsets first = at->rows.row;
        move_along(&first, row->stride, at->column);
        global const source_t *from = source + p->offset[SOURCE] + first.of[SOURCE];
        LOAD_RUN(value + done, value_of, from, row->stride[SOURCE], run);
#if WEIGHTED
        global const uchar *bytes =
            weights + (p->offset[WEIGHT] + first.of[WEIGHT]) * p->weight.width;
        WITH_WIDTH(p->weight.width, LOAD_RUN(weight + done, RAISED, (global const number_t *)bytes,
                                             row->stride[WEIGHT], run));
#endif
        if ((at->column += run) < row->length.value) continue;
        at->column = 0;
        next_row(&at->rows, p->axes, p->all);
    }
#pragma unroll 1
    for (long k = count; k < BATCH; k++) {
        value[k] = value[0];
        weight[k] = 0;
    }
}
