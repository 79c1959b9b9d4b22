// Picking a line's k lowest keys. They are those below the k-th, which are *better*, and the first
// few that equal it, which are the *ties*.
//
// Takes from C:
//   WIDTH  bytes in an element
// From sort/keys.cl and select/select.cl:
//   element_t, to_key, from_key, LAST_KEY, word_t, line_view, element_at, value_at, index_at

#if WIDTH <= 8

// Complex numbers are sorted instead, which spares every loop a test.
INLINE word_t key_of(const select_parameters *p, element_t element)
{
    key_order order = p->order;
    order.is_complex = 0;
    return to_key(element, order);
}

#define element_of(p, key) from_key(key, (p)->order)

#endif

#define last_valid_key(p) LAST_KEY
#define wanted_rank(p, valid) ((p)->k - 1)

// Keys of both kinds: as counts, or as the masks of a segment.
typedef struct {
    count_t better, equal;
} tally;

INLINE void write_pick(const select_parameters *p, line_view line, long place, index_t index)
{
    if (p->has_values) *value_at(p, line, place) = element_at(p, line, index);
    if (p->has_indices) *index_at(p, line, place) = index;
}

// Writes the picks of the segment that begins at `first`, after those of the segments before it.
INLINE void write_picks(const select_parameters *p, line_view line, index_t first, tally masks,
                        tally before, count_t ties)
{
    const count_t tied = min(before.equal, ties);
    count_t place = before.better + tied, ties_left = ties - tied;
    for (uint left = masks.better | (ties_left ? masks.equal : 0); left; place++) {
        const uint bit = left & -left;
        write_pick(p, line, place, first + SEGMENT - 1 - (int)clz(bit));
        left ^= bit;
        if (masks.equal & bit && --ties_left == 0) left &= masks.better;
    }
}

// A group's counts fit in the halves of a word, so one sum serves both.
INLINE uint pack_counts(tally masks)
{
    return popcount((uint)masks.better) | popcount((uint)masks.equal) << 16;
}

INLINE tally add_counts(tally counts, count_t packed)
{
    return (tally){counts.better + (packed & 0xffff), counts.equal + (packed >> 16)};
}
