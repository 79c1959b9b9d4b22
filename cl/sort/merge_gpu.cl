// Sorts the lines of a tile in local memory. Each work-item sorts DEPTH entries in its registers,
// and then rounds of merges double the length of the sorted runs.
//
// Takes from C:
//   GROUP, DEPTH
// From sort/entries_gpu.cl:
//   entry, tile_t, PADDED, get, get_padded, put, comes_before, put_in_order

// Batcher's odd-even merge of neighbouring runs of `run` entries, which is a constant.
#define MERGE_RUNS(own, run)                                                                       \
    UNROLLED (halvings, 4) {                                                                       \
        const int gap = (run) >> halvings;                                                         \
        UNROLLED (k, DEPTH) {                                                                      \
            const bool leads = gap == (run) ? !(k & gap) : k & gap;                                \
            if (gap && leads && k / (2 * (run)) == (k + gap) / (2 * (run)))                        \
                put_in_order(&(own)[k], &(own)[(k + gap) % DEPTH]);                                \
        }                                                                                          \
    }

// A work-item holds several lines if they take fewer than DEPTH slots, which is then a power of
// two.
INLINE void sort_own(entry own[DEPTH], int slots)
{
    if (slots > 1) MERGE_RUNS(own, 1)
    if (slots > 2) MERGE_RUNS(own, 2)
    if (DEPTH > 4 && slots > 4) MERGE_RUNS(own, 4)
    if (DEPTH > 8 && slots > 8) MERGE_RUNS(own, 8)
}

// Sorts entries that rise and then fall.
INLINE void sort_bitonic(entry own[DEPTH])
{
    UNROLLED (halvings, 4) {
        const int gap = DEPTH / 2 >> halvings;
        UNROLLED (k, DEPTH) {
            if (gap && !(k & gap)) put_in_order(&own[k], &own[k | gap]);
        }
    }
}

INLINE void put_own(local tile_t *tile, const entry own[DEPTH])
{
    const int first = PADDED(get_local_id(0) * DEPTH);
    UNROLLED (k, DEPTH)
        put(tile, first + k, own[k]);
}

// Two runs lie from `start` to `middle`, and from there to `end`. Returns where the first is cut if
// the least `taken` entries of both are taken.
INLINE int find_cut(local const tile_t *tile, int start, int middle, int end, int taken)
{
    const int mirror = start + middle + taken - 1;
    int low = max(start, start + taken - (end - middle)), high = min(middle, start + taken);
    while (low < high) {
        const int probe = (low + high) >> 1;
        if (comes_before(get(tile, mirror - probe), get(tile, probe)))
            high = probe;
        else
            low = probe + 1;
    }
    return low;
}

// Each line takes `slots` slots, and ends with any padding.
INLINE void sort_tile(local tile_t *tile, local int *cuts, int slots)
{
    const int item = get_local_id(0), mine = item * DEPTH, first = PADDED(mine);
    entry own[DEPTH];
    UNROLLED (k, DEPTH)
        own[k] = get_padded(tile, first + k);
    sort_own(own, slots);
    put_own(tile, own);
    barrier(CLK_LOCAL_MEM_FENCE);

    const int line = mine - mine % max(slots, 1), line_end = min(line + slots, GROUP * DEPTH);
    for (int run = DEPTH; run < slots; run *= 2) {
        const int start = line + ((mine - line) & -2 * run), taken = mine - start;
        const int middle = min(start + run, line_end), end = min(middle + run, line_end);
        const int cut = find_cut(tile, start, middle, end, taken);
        cuts[item] = cut;
        barrier(CLK_LOCAL_MEM_FENCE);

        // With its share of the first run forwards and of the second backwards, a work-item needs
        // no comparison to know what to load.
        const int next_cut = mine + DEPTH < end ? cuts[item + 1] : middle;
        const int rising = next_cut - cut;
        const int mirror = middle + taken + DEPTH - 1 - (cut - start);
        UNROLLED (k, DEPTH)
            own[k] = get(tile, k < rising ? cut + k : mirror - k);
        sort_bitonic(own);
        barrier(CLK_LOCAL_MEM_FENCE);
        put_own(tile, own);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
