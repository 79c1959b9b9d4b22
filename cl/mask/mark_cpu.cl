// Marking the elements that are not zero, adding up the chunks' counts, and listing the marks.
//
// From common/move.cl:
//   source_t   an element
// From mask/marks.cl:
//   mark_word  32 marks, and the number before them

INLINE uint mark_whole_word(global const source_t *elements, ulong significant)
{
    uint bits = 0;
    VECTORISED
    for (uint k = 0; k < WORD_MARKS; k++)
        bits |= (uint)is_nonzero(elements[k], significant) << k;
    return bits;
}

INLINE uint mark_last_word(global const source_t *elements, int length, ulong significant)
{
    uint bits = 0;
#pragma unroll 1
    for (int k = 0; k < length; k++)
        bits |= (uint)is_nonzero(elements[k], significant) << k;
    return bits;
}

// Leaves each chunk's count where the next chunk's start belongs.
KERNEL_OF(1)
mask_mark(global mark_word *words, global ulong *starts, global const source_t *source,
          global void *unused, mark_parameters p)
{
    const long first = get_global_id(0) * p.share;
    for (long chunk = first; chunk < min(first + p.share, p.chunks); chunk++) {
        const long end = min((chunk + 1) * CHUNK_WORDS, p.words);
        uint count = 0;
        for (long word = chunk * CHUNK_WORDS; word < end; word++) {
            global const source_t *elements = source + p.offset + word * WORD_MARKS;
            const uint bits = word < p.words - 1
                                  ? mark_whole_word(elements, p.significant)
                                  : mark_last_word(elements, p.length % WORD_MARKS, p.significant);
            words[word] = (mark_word)(bits, count);
            count += popcount(bits);
        }
        starts[chunk + 1] = count;
        if (chunk == 0) starts[0] = 0;
    }
}

KERNEL_OF(1)
mask_add_counts(global const mark_word *words, global ulong *starts, global const source_t *source,
                global void *unused, mark_parameters p)
{
    for (long chunk = 0; chunk < p.chunks; chunk++)
        starts[chunk + 1] += starts[chunk];
}

KERNEL_OF(1)
mask_list(global const mark_word *words, global const ulong *starts, global const void *unused,
          global long *result, list_parameters p)
{
    // Places are gathered in batches, so that sparse marks cost few mispredicted branches.
    enum { BATCH_WORDS = 64, EAGER = 2 };
    ushort places[BATCH_WORDS * WORD_MARKS + EAGER];

    const long start = get_global_id(0) * p.share, end = min(start + p.share, p.words);
    if (start >= end) return;
    result += rank_of(words, starts, start * WORD_MARKS) * p.step;
    for (long first = start; first < end; first += BATCH_WORDS) {
        int count = 0;
        for (int w = 0; w < min((long)BATCH_WORDS, end - first); w++) {
            uint bits = words[first + w].x;
            ushort *next = places + count;
            count += popcount(bits);
            do {
                UNROLLED (k, EAGER) {
                    *next++ = w * WORD_MARKS + lowest_mark(bits);
                    bits &= bits - 1;
                }
            } while (bits);
        }
        const long origin = first * WORD_MARKS;
        if (p.rank == 1) {
            VECTORISED
            for (int k = 0; k < count; k++)
                result[k] = origin + places[k];
        } else {
            for (int next = 0; next < p.rank; next++) {
                const listed_axis axis = p.axes[next];
                for (int k = 0; k < count; k++)
                    result[next * p.axis_step + k * p.step] =
                        index_along(&axis, origin + places[k]);
            }
        }
        result += count * p.step;
    }
}
