// As group_gpu.cl, for a CPU, where a group is one work-item.
//
// From sort/keys.cl and select/select.cl:
//   element_t, word_t, line_view, element_at

// The line must not be shorter than a segment.
INLINE int load_segment(const select_parameters *p, line_view line, index_t start,
                        element_t slots[SEGMENT])
{
    if (p->step[SOURCE] == 1) {
        PREFETCH((global const char *)(line.source + start) + AHEAD_BYTES);
        EACH_IN_SEGMENT (e)
            slots[e] = line.source[start + e];
    } else {
        for (int e = 0; e < SEGMENT; e++)
            slots[e] = element_at(p, line, start + e);
    }
    return 0;
}

typedef count_t group_sums;

INLINE void share_sums(local group_sums *sums, int place, count_t value)
{
    *sums = value;
}

INLINE count_t sum_before(local const group_sums *sums, int place)
{
    return place ? *sums : 0;
}

typedef char group_minima;

INLINE void share_minima(local group_minima *minima, word_t margin[MARGINS])
{
}
