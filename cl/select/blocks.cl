// A shortcut for a small k. Cut a line into segments: its top k elements lie in the k segments
// whose own best elements are the top k, or in the tail after the last whole one.
//
// Takes from C:
//   GROUP  work-items in a group
// From sort/keys.cl and the other files of select/:
//   LAST_KEY, BUFFERS, LINE_AT, EACH_JOB, EACH_IN_SEGMENT, word_t, key_of, element_of,
//   load_segment

// Each segment is presented as a line.
KERNEL_OF(GROUP) best_of_segments(BUFFERS, select_parameters p)
{
    EACH_JOB (job) {
        const line_view line = LINE_AT(job);
        element_t slots[SEGMENT];
        load_segment(&p, line, 0, slots);
        word_t best = LAST_KEY;
        EACH_IN_SEGMENT (e) {
            const word_t key = key_of(&p, slots[e]);
            best = key < best ? key : best;
        }
        *value_at(&p, line, 0) = element_of(&p, best);
    }
}

// The index in the line of a place among k picked blocks, which the tail follows.
INLINE long find_origin(const select_parameters *p, global const long *picked, long place)
{
    const long number = place >> p->block_bits;
    const long block = number < p->k ? picked[number] : p->length >> p->block_bits;
    return place + (block - number) * (1 << p->block_bits);
}

// Copies the segments that `indices` lists, and the tail.
KERNEL_OF(GROUP) gather_segments(BUFFERS, select_parameters p)
{
    EACH_JOB (job) {
        count_t index = job;
        const count_t place = take_digit(&index, p.parts);
        const line_view line = LINE_AT(index);
        *value_at(&p, line, place) =
            element_at(&p, line, (index_t)find_origin(&p, line.indices, place));
    }
}

// Replaces places with their origins. The source lists the picked blocks.
KERNEL_OF(GROUP) trace_indices(BUFFERS, select_parameters p)
{
    EACH_JOB (job) {
        count_t index = job;
        const count_t place = take_digit(&index, p.parts);
        const line_view line = LINE_AT(index);
        global const long *picked = (global const long *)source + (line.source - source);
        *index_at(&p, line, place) = find_origin(&p, picked, *index_at(&p, line, place));
    }
}
