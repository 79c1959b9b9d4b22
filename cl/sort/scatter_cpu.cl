// The kernel that moves the elements of long lines to their buckets. The buckets are too many for
// the cache to follow, so each gathers a cache line of elements on a stage, and writes it whole.
//
// Takes from C:
//   NAME, WIDTH, INDEXED
// From sort/split_cpu.cl:
//   chunk, find_chunk, batch, load_batch

#define PER_LINE (LINE_BYTES / WIDTH)

typedef union {
    element_t elements[PER_LINE];
    uint16 whole;
} staged_line;

// Writes what is staged for the cache line of `spare[end - 1]`, where the bucket's part of this
// chunk runs from `first` to `end`.
INLINE void write_part(global element_t *spare, global const staged_line *staged, long first,
                       long end)
{
    for (long at = max(first, (end - 1) & -PER_LINE); at < end; at++)
        spare[at] = staged->elements[at % PER_LINE];
}

KERNEL_OF(1) NAME(SORT_ARGUMENTS, sort_parameters p)
{
    const long item = get_global_id(0), end = min((item + 1) * p.share, p.jobs);
    global staged_line *stage = (global staged_line *)(workspace + item * p.work_bytes);
    global ulong *next = (global ulong *)(stage + p.splitting.buckets);
    const int index_width = p.splitting.spare_index_width;
    for (long job = item * p.share; job < end; job++) {
        const chunk c = find_chunk(source, tables, &p, job);
        const long line_start = c.line * p.length;
        for (int bucket = 0; bucket < p.splitting.buckets; bucket++)
            next[bucket] = line_start + c.counts[bucket];

        for (long start = c.start; start < c.end; start += BATCH) {
            const int count = min(c.end - start, (long)BATCH);
            batch moved;
            load_batch(&moved, &c.from, start, count, c.t, &p);
            for (int i = 0; i < count; i++) {
                const uint bucket = moved.buckets[i];
                const ulong at = next[bucket]++;
                stage[bucket].elements[at % PER_LINE] = moved.elements[i];
                if (INDEXED) {
                    write_index(spare_indices, index_width, at, start + i);
                    PREFETCH(spare_indices + at * index_width + LINE_BYTES);
                }
                if ((at + 1) % PER_LINE) continue;

                const long first = line_start + c.counts[bucket];
                if (at + 1 - first >= PER_LINE)
                    STREAM(stage[bucket].whole, (global uint16 *)spare + at / PER_LINE);
                else
                    write_part(spare, &stage[bucket], first, at + 1);
            }
        }
        for (int bucket = 0; bucket < p.splitting.buckets; bucket++)
            write_part(spare, &stage[bucket], line_start + c.counts[bucket], next[bucket]);
    }
}
