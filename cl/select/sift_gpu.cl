// The loop of a pass on a GPU: counts a run of elements into bins, and notes its margins.
//
// Takes from C:
//   GROUP  work-items in a group
//   DEPTH  vectors that a work-item reads in a round
// From the other files of select/:
//   ITEM, PER_VECTOR, word_t, key_of, unpack, workspace, sieve, note_margins

INLINE void sift_one(const select_parameters *p, local workspace *space, sieve by,
                     word_t margin[MARGINS], element_t element)
{
    const word_t distance = key_of(p, element) - by.low;
    note_margins(margin, distance, by.span);
    if (distance > by.span) return;

    // The count of a run fits the low half of a wide bin.
    atomic_inc((local uint *)&space->bins[distance >> by.shift]);
    if (!by.room) return;
    const uint place = atomic_inc(&space->kept);
    if (place < by.room) by.kept[place] = element;
}

INLINE void sift(const select_parameters *p, local workspace *space, sieve by,
                 word_t margin[MARGINS], global const element_t *run, int length)
{
    const int head = min(elements_to_vector(run), length), count = (length - head) / PER_VECTOR;
    global const uint4 *vectors = (global const uint4 *)(run + head);
    for (int first = ITEM; first < count; first += GROUP * DEPTH) {
        uint4 loaded[DEPTH];
        UNROLLED (d, DEPTH)
            loaded[d] = vectors[min(first + d * GROUP, count - 1)];
        UNROLLED (d, DEPTH) {
            if (first + d * GROUP >= count) continue;
            UNROLLED (e, PER_VECTOR)
                sift_one(p, space, by, margin, unpack(loaded[d], e));
        }
    }

    const int loose = ITEM < head ? ITEM : ITEM + count * PER_VECTOR;
    if (loose < length) sift_one(p, space, by, margin, run[loose]);
}
