// On a GPU, a work-item's batch is a few packs of a row, which lie in registers.
//
// Takes from C:
//   GROUP     work-items in a group
//   PACK      elements in a pack, which is 4
//   DEPTH     packs in a batch
//   source_t  an element of the source
//   value_t   an element in arithmetic
//   WEIGHTED  1 if each value has a weight

#define BATCH (DEPTH * PACK)
#define IN_BATCH(k) UNROLLED (k, BATCH)

#define EACH_JOB(job, count)                                                                       \
    for (long job = (long)GROUP_INDEX * GROUP + get_local_id(0); job < (count); job = LONG_MAX)

// In a long run, packs start at aligned addresses, so those at a row's ends may stick out of it.
typedef struct {
    COPIED index_t source_row, weight_row, first;
} pack_place;

INLINE pack_place find_pack(const tally_parameters *p, count_t index)
{
    count_t pack = index;
    offsets row = {{0}};
    if (p->all.rank > 1) {
        pack = take_digit(&index, p->axes[0].length);
        row = locate(p->axes, without_first_axis(p->all), index);
    }
    const index_t skew = ((index_t)p->offset[SOURCE] + row.of[SOURCE]) & (index_t)p->skew_mask;
    return (pack_place){row.of[SOURCE], row.of[WEIGHT], pack * PACK - skew};
}

#define LOAD_WHOLE(element_t, to, convert, from)                                                   \
    typedef element_t __attribute__((ext_vector_type(PACK))) vector_t;                             \
    const vector_t whole = *(global const vector_t *)(from);                                       \
    (to)[0] = convert(whole.x), (to)[1] = convert(whole.y);                                        \
    (to)[2] = convert(whole.z), (to)[3] = convert(whole.w)

// Elements outside the row repeat the nearest inside it.
#define LOAD_PACK(element_t, to, convert, row, first, step, length)                                \
    if ((step) == 1 && (first) >= 0 && (first) + PACK <= (length) &&                               \
        (size_t)((row) + (first)) % (PACK * sizeof(element_t)) == 0) {                             \
        LOAD_WHOLE(element_t, to, convert, (row) + (first));                                       \
    } else {                                                                                       \
        UNROLLED (k, PACK)                                                                         \
            (to)[k] = convert((row)[clamp((first) + k, (index_t)0, (length)-1) * (step)]);         \
    }

INLINE void load_weights(ulong *weight, const tally_parameters *p, global const uchar *weights,
                         pack_place at)
{
    const index_t step = (index_t)p->row_step[WEIGHT], length = (index_t)p->row_length;
    global const uchar *row = weights + (p->offset[WEIGHT] + at.weight_row) * p->weight.width;
    WITH_WIDTH(p->weight.width, LOAD_PACK(number_t, weight, RAISED, (global const number_t *)row,
                                          at.first, step, length));
}

// The usual batch lies within one run, and needs no test for each pack.
INLINE bool load_whole_batch(value_t *value, ulong *weight, const tally_parameters *p,
                             global const source_t *source, global const uchar *weights,
                             count_t index, count_t end)
{
    if (index == 0 || index + (DEPTH - 1) * GROUP >= min(end, (count_t)p->whole_packs))
        return false;

    const index_t first = index * PACK - ((index_t)p->offset[SOURCE] & (PACK - 1));
    UNROLLED (d, DEPTH) {
        LOAD_WHOLE(source_t, value + d * PACK, value_of,
                   source + p->offset[SOURCE] + first + d * GROUP * PACK);
    }
#if WEIGHTED
    global const uchar *bytes = weights + (p->offset[WEIGHT] + first) * p->weight.width;
    WITH_WIDTH(
        p->weight.width, UNROLLED (d, DEPTH) {
            LOAD_WHOLE(number_t, weight + d * PACK, RAISED,
                       (global const number_t *)bytes + d * GROUP * PACK);
        });
#endif
    return true;
}

// Loads the packs `index`, `index + GROUP` and so on. Returns a bit for each element that lies
// outside its row, or in a pack from `end` on.
INLINE uint load_batch(value_t *value, ulong *weight, const tally_parameters *p,
                       global const source_t *source, global const uchar *weights, count_t index,
                       count_t end)
{
    if (load_whole_batch(value, weight, p, source, weights, index, end)) return 0;

    const index_t step = (index_t)p->row_step[SOURCE], length = (index_t)p->row_length;
    uint absent = 0;
    UNROLLED (d, DEPTH) {
        const pack_place at = find_pack(p, min(index + d * GROUP, end - 1));
        global const source_t *row = START_AT(source_t, source, p->offset[SOURCE]) + at.source_row;
        LOAD_PACK(source_t, value + d * PACK, value_of, row, at.first, step, length);
        if (WEIGHTED) load_weights(weight + d * PACK, p, weights, at);

        if (at.first >= 0 && at.first + PACK <= length && index + d * GROUP < end) continue;
        UNROLLED (k, PACK)
            absent |= ((count_t)(at.first + k) >= (count_t)length || index + d * GROUP >= end)
                      << (d * PACK + k);
    }
    return absent;
}
