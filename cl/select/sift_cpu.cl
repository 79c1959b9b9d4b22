// The loop of a pass on a CPU: counts a run of elements into bins, and notes its margins.
//
// From the other files of select/:
//   word_t, key_of, element_of, workspace, sieve

enum { BATCH = 128 };

// Makes a batch's distances in vectors, and returns how many of them are candidates'.
INLINE int measure_batch(const select_parameters *p, sieve by, word_t margin[MARGINS],
                         global const element_t *batch, int length, word_t distances[BATCH])
{
    word_t from_low = margin[FROM_LOW], from_high = margin[FROM_HIGH], past = margin[PAST_HIGH];
    word_t count = 0;
    VECTORISED
    for (int e = 0; e < length; e++) {
        const word_t distance = distances[e] = key_of(p, batch[e]) - by.low;
        from_low = distance < from_low ? distance : from_low;
        from_high = by.span - distance < from_high ? by.span - distance : from_high;
        past = distance - by.span - 1 < past ? distance - by.span - 1 : past;
        count += distance <= by.span;
    }
    margin[FROM_LOW] = from_low;
    margin[FROM_HIGH] = from_high;
    margin[PAST_HIGH] = past;
    return (int)count;
}

// First moves the `count` candidates to the front, with no branch to mispredict.
INLINE void count_batch(local workspace *space, sieve by, word_t distances[BATCH], int length,
                        int count)
{
    for (int e = 0, moved = count < length ? 0 : length; moved < count; e++) {
        const word_t distance = distances[e];
        distances[moved] = distance;
        moved += distance <= by.span;
    }
    for (int e = 0; e < count; e++)
        space->bins[distances[e] >> by.shift]++;
}

INLINE void sift(const select_parameters *p, local workspace *space, sieve by,
                 word_t margin[MARGINS], global const element_t *run, int length)
{
    for (int first = 0; first < length; first += BATCH) {
        word_t distances[BATCH];
        const int size = min(length - first, (int)BATCH);
        UNROLLED (line, BATCH * (int)sizeof *run / LINE_BYTES)
            PREFETCH((global const char *)(run + first) + AHEAD_BYTES + line * LINE_BYTES);
        const int count = measure_batch(p, by, margin, run + first, size, distances);
        if (count == 0) continue;

        // While all candidates are equal, each addition to their bin would wait for the last.
        const word_t lowest = margin[FROM_LOW];
        const bool are_equal = lowest == by.span - margin[FROM_HIGH];
        if (are_equal)
            space->bins[lowest >> by.shift] += count;
        else
            count_batch(space, by, distances, size, count);

        if (!by.room) continue;
        const uint place = space->kept;
        space->kept += count;
        for (int e = 0; e < count && place + e < by.room; e++)
            by.kept[place + e] = element_of(p, by.low + (are_equal ? lowest : distances[e]));
    }
}
