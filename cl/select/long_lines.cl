// The kernels for contiguous lines that are too long to hold. One takes a whole line through all
// its passes. If lines are few, the others cut them into chunks, and a pass is two launches.
//
// Takes from C:
//   WIDE       1 if indices have 64 bits
//   GROUP      work-items in a group
//   FINDS_TOP  1 for top-k, and 0 for quantiles
// From the other files of select/:
//   BUFFERS, LINE_AT, ITEM, EACH_GROUP_JOB, EACH_IN_SEGMENT, MEET, segment, load_segment, sift,
//   and what search.cl and quantile.cl or top.cl define

// Counts a run into the group's bins. Once the candidates look few enough to fit `aside`, they are
// copied there, and later passes read only those. `*kept` is their number, or -1.
INLINE void count_run(const select_parameters *p, local workspace *space, const search *s,
                      global const element_t *run, int length, global element_t *aside, int *kept,
                      word_t margin[MARGINS])
{
    for (int bin = ITEM, bins = count_bins(p, s); bin < bins; bin += GROUP)
        space->bins[bin] = 0;
    if (ITEM == 0) space->kept = 0;
    MEET(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    const bool keeps = *kept < 0 && s->count <= p->room * p->parts.value;
    const sieve by = {s->low, s->span, digit_shift(p, s), keeps ? (uint)p->room : 0, aside};
    UNROLLED (m, MARGINS)
        margin[m] = LAST_WORD;
    sift(p, space, by, margin, *kept < 0 ? run : aside, *kept < 0 ? length : *kept);
    share_minima(&space->minima, margin);
    if (keeps && space->kept <= by.room) *kept = (int)space->kept;
}

#if FINDS_TOP

// Adds the elements from `start` to `stop` to `*before`, and if asked, writes their picks.
INLINE void collect(const select_parameters *p, local group_sums *sums, line_view line,
                    const search *s, index_t start, index_t stop, tally *before, bool writes)
{
    for (index_t round = start; round < stop; round += GROUP * SEGMENT) {
        const segment own = place_segment(round + ITEM * SEGMENT, stop);
        element_t slots[SEGMENT];
        const uint skew = load_segment(p, line, own.start, slots);
        uint better = 0, equal = 0;
        EACH_IN_SEGMENT (e) {
            const word_t key = key_of(p, slots[e]);
            better |= (uint)(key < (word_t)s->low) << e;
            equal |= (uint)(key == (word_t)s->low) << e;
        }
        const tally masks = {rotate(better, skew) & own.mask, rotate(equal, skew) & own.mask};

        MEET(CLK_LOCAL_MEM_FENCE);
        share_sums(sums, ITEM, pack_counts(masks));
        if (writes)
            write_picks(p, line, own.start, masks, add_counts(*before, sum_before(sums, ITEM)),
                        s->rank + 1);
        *before = add_counts(*before, sum_before(sums, GROUP));
    }
}

#else

INLINE void write_found(const select_parameters *p, line_view line, const search *s)
{
    const word_t upper = s->rank + 1 < s->count ? s->low : s->next;
    write_quantile(p, line, 0, s->valid, find_position(p, 0, s->valid), s->low, upper);
}

#endif

KERNEL_OF(GROUP) search_lines(BUFFERS, select_parameters p)
{
    local workspace space;
    EACH_GROUP_JOB (job) {
        const line_view line = LINE_AT(job);
        search s = begin_search(&p);
        int kept = -1;
        do {
            word_t margin[MARGINS];
            count_run(&p, &space, &s, line.source, (int)p.length, candidates + GROUP_INDEX * p.room,
                      &kept, margin);
            narrow_search(&p, &space, &s, margin);
        } while (!s.is_done);

#if FINDS_TOP
        tally before = {0, 0};
        collect(&p, &space.sums, line, &s, 0, (index_t)p.length, &before, true);
#else
        if (ITEM == 0) write_found(&p, line, &s);
#endif
    }
}

typedef struct {
    count_t line, number;
    index_t start, stop;
} chunk;

INLINE chunk find_chunk(const select_parameters *p, count_t job)
{
    const count_t number = take_digit(&job, p->parts);
    const long start = number * p->chunk_length;
    return (chunk){job, number, (index_t)start, (index_t)min(start + p->chunk_length, p->length)};
}

// The first half of a pass. A finished search still goes through the barriers, with no elements.
KERNEL_OF(GROUP) count_chunks(BUFFERS, select_parameters p)
{
    local workspace space;
    EACH_GROUP_JOB (job) {
        const chunk own = find_chunk(&p, job);
        global line_record *record = &records[own.line];
        const search s = record->state;
        const bool rests = s.is_done || !p.jobs;
        int kept = rests ? 0 : s.passes ? (int)chunks[job].kept : -1;
        word_t margin[MARGINS];
        count_run(&p, &space, &s, LINE_AT(own.line).source + own.start, (int)(own.stop - own.start),
                  candidates + job * p.room, &kept, margin);

        for (int bin = ITEM, bins = count_bins(&p, &s); bin < bins; bin += GROUP) {
            const uint count = (uint)space.bins[bin];
            if (!count) continue;
            const uint before = atomic_add(&record->counts[bin], count);
            if (WIDE && before + count < before) atomic_inc(&record->carries[bin]);
        }
        MEET(CLK_GLOBAL_MEM_FENCE);
        if (ITEM == 0) chunks[job] = (chunk_record){{margin[0], margin[1], margin[2]}, kept};
    }
}

// The second half of a pass. In preparation, it begins the search instead.
KERNEL_OF(GROUP) merge_chunks(BUFFERS, select_parameters p)
{
    local workspace space;
    EACH_GROUP_JOB (job) {
        global line_record *record = &records[job];
        search s = p.is_preparing ? begin_search(&p) : record->state;
        const bool rests = p.is_preparing || s.is_done;

        for (int bin = ITEM; bin < BINS; bin += GROUP) {
            const uint carries = WIDE ? record->carries[bin] : 0;
            space.bins[bin] = rests ? 0 : upsample(carries, record->counts[bin]);
            record->counts[bin] = 0;
            if (WIDE) record->carries[bin] = 0;
        }
        word_t margin[MARGINS] = {LAST_WORD, LAST_WORD, LAST_WORD};
        for (int number = ITEM; number < p.parts.value && !rests; number += GROUP) {
            UNROLLED (m, MARGINS)
                margin[m] = min(margin[m], (word_t)chunks[job * p.parts.value + number].margin[m]);
        }
        share_minima(&space.minima, margin);

        search narrowed = s;
        narrow_search(&p, &space, &narrowed, margin);
        MEET(CLK_GLOBAL_MEM_FENCE);
        if (ITEM == 0) record->state = rests ? s : narrowed;
#if !FINDS_TOP
        if (ITEM == 0 && !rests && narrowed.is_done) write_found(&p, LINE_AT(job), &narrowed);
#endif
    }
}

#if FINDS_TOP

INLINE count_t sum_over_group(local group_sums *sums, count_t value)
{
    MEET(CLK_LOCAL_MEM_FENCE);
    share_sums(sums, ITEM, value);
    return sum_before(sums, GROUP);
}

// Writes each chunk's picks. In preparation it counts them, for the later chunks to start from.
KERNEL_OF(GROUP) collect_chunks(BUFFERS, select_parameters p)
{
    local group_sums sums;
    EACH_GROUP_JOB (job) {
        const chunk own = find_chunk(&p, job);
        const search s = records[own.line].state;
        tally before = {0, 0};
        for (count_t number = ITEM; number < own.number && !p.is_preparing; number += GROUP) {
            before.better += chunks[job - own.number + number].better;
            before.equal += chunks[job - own.number + number].equal;
        }
        before.better = sum_over_group(&sums, before.better);
        before.equal = sum_over_group(&sums, before.equal);

        collect(&p, &sums, LINE_AT(own.line), &s, own.start, own.stop, &before, !p.is_preparing);
        if (ITEM == 0 && p.is_preparing) {
            chunks[job].better = before.better;
            chunks[job].equal = before.equal;
        }
    }
}

#endif
