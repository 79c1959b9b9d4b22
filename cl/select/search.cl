// The search by radix, for lines too long to hold. A pass counts the candidates into bins by their
// leading digit, and the bin that holds the wanted rank becomes the next pass's candidates. A digit
// is taken from a key's distance to the lowest candidate, so bits that do not vary cost no pass.
//
// Takes from C:
//   GROUP  work-items in a group
// From the other files of select/:
//   ITEM, MEET, word_t, group_sums, group_minima, last_valid_key, wanted_rank

typedef struct {
    count_t bins[BINS];
    uint kept;
    int bin, next_bin; // That hold the wanted rank, and the one after it.
    count_t before, count;
    group_sums sums;
    group_minima minima;
} workspace;

// What a pass needs to know of its search.
typedef struct {
    word_t low, span;
    int shift;
    uint room;              // If not zero, the candidates are also set aside,
    global element_t *kept; // here.
} sieve;

INLINE search begin_search(const select_parameters *p)
{
    return (search){.span = last_valid_key(p), .count = p->length};
}

// Few candidates get few bins, except in chunks, whose passes are planned ahead.
INLINE int digit_shift(const select_parameters *p, const search *s)
{
    const int enough = p->parts.value > 1 ? DIGIT_BITS : 65 - (int)clz(s->count);
    return max(64 - (int)clz(s->span) - clamp(enough, 4, (int)DIGIT_BITS), 0);
}

INLINE int count_bins(const select_parameters *p, const search *s)
{
    return (int)(s->span >> digit_shift(p, s)) + 1;
}

// Unsigned distances wrap, so a key on the wrong side of an end is further than any on the right.
INLINE void note_margins(word_t margin[MARGINS], word_t distance, word_t span)
{
    margin[FROM_LOW] = min(margin[FROM_LOW], distance);
    margin[FROM_HIGH] = min(margin[FROM_HIGH], span - distance);
    margin[PAST_HIGH] = min(margin[PAST_HIGH], distance - span - 1);
}

INLINE void find_bins(local workspace *space, int first, int stop, count_t rank)
{
    count_t before = sum_before(&space->sums, ITEM);
    for (int bin = first; bin < stop && before <= rank + 1; bin++) {
        const count_t count = space->bins[bin];
        if (rank + 1 - before < count) space->next_bin = bin;
        if (rank - before < count) {
            space->bin = bin;
            space->before = before;
            space->count = count;
        }
        before += count;
    }
}

// Ends a pass. All work-items bring the group's margins, and leave with the same state.
INLINE void narrow_search(const select_parameters *p, local workspace *space, search *s,
                          const word_t margin[MARGINS])
{
    const int bins = count_bins(p, s), own_bins = (bins + GROUP - 1) / GROUP;
    const int first_bin = ITEM * own_bins, stop_bin = min(first_bin + own_bins, bins);
    count_t sum = 0;
    for (int bin = first_bin; bin < stop_bin; bin++)
        sum += space->bins[bin];
    if (ITEM == 0) {
        space->bin = space->next_bin = -1;
        space->before = space->count = 0;
    }
    share_sums(&space->sums, ITEM, sum);
    if (s->passes++ == 0) {
        s->valid = sum_before(&space->sums, GROUP);
        s->rank = wanted_rank(p, s->valid);
    }
    find_bins(space, first_bin, stop_bin, (count_t)s->rank);
    MEET(CLK_LOCAL_MEM_FENCE);

    const word_t low = s->low, past = low + s->span + 1;
    const word_t lowest = margin[FROM_LOW], highest = s->span - margin[FROM_HIGH];
    const int shift = digit_shift(p, s);
    const word_t start = (word_t)space->bin << shift, stop = start + ((word_t)1 << shift) - 1;
    s->next = shift == 0 && space->next_bin >= 0
                  ? low + space->next_bin
                  : past + min(margin[PAST_HIGH], (word_t)s->next - past);
    s->low = low + max(start, lowest);
    s->span = min(stop, highest) - max(start, lowest);
    s->rank -= space->before;
    s->count = space->count;
    s->is_done = shift == 0 || lowest == highest || s->count == 0;
}
