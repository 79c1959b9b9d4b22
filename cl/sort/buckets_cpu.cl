// The kernel that sorts the buckets of long lines, from the spare place to their home. A bucket
// that is too large for the cache is first cut into parts by its highest digit, and so are those
// parts.
//
// Takes from C:
//   NAME, WIDTH, INDEXED
// From sort/runs_cpu.cl and sort/split_cpu.cl:
//   bench, sort_run, table

enum { PART_BITS = 8, PARTS = 1 << PART_BITS };

// Parts lie at home after an odd number of cuts. Each cut takes a byte from their spans.
typedef struct {
    long bounds[PARTS + 1];
    int done;
} cut;

// Returns false, and moves nothing, if the keys are all equal.
OUT_OF_LINE bool cut_into_parts(cut *made, place from, place to, long start, long end,
                                key_order order)
{
    span all = EMPTY_SPAN;
    for (long i = start; i < end; i++)
        all = widen(all, to_key(from.keys[i * from.key_step], order));
    if (!span_bits(all)) return false;

    const int shift = prefix_shift(all, PART_BITS);
    long *next = made->bounds + 1;
    for (int part = 0; part < PARTS; part++)
        next[part] = 0;
    for (long i = start; i < end; i++)
        next[prefix_of(to_key(from.keys[i * from.key_step], order), all, shift)]++;
    for (long part = 0, before = start; part < PARTS; part++) {
        const long own = next[part];
        next[part] = before;
        before += own;
    }
    for (long i = start; i < end; i++) {
        const element_t element = from.keys[i * from.key_step];
        const long at = next[prefix_of(to_key(element, order), all, shift)]++;
        to.keys[at * to.key_step] = element;
        if (INDEXED) set_index(to, at, index_at(from, i));
    }
    made->bounds[0] = start;
    made->done = 0;
    return true;
}

INLINE void move_as_they_are(place from, place to, long start, long end)
{
    for (long i = start; i < end; i++) {
        to.keys[i * to.key_step] = from.keys[i * from.key_step];
        if (INDEXED) set_index(to, i, index_at(from, i));
    }
}

INLINE void sort_bucket(bench b, const place *away, const place *home, long start, long end,
                        const sort_parameters *p)
{
    cut cuts[WIDTH + 1];
    for (int depth = 0;;) {
        const place *from = depth % 2 ? home : away, *other = depth % 2 ? away : home;
        if (end - start <= p->room) {
            if (start < end) sort_run(b, from, home, start, end - start, p);
        } else if (cut_into_parts(&cuts[depth], *from, *other, start, end, p->order)) {
            depth++;
        } else if (from == away) {
            move_as_they_are(*away, *home, start, end);
        }

        while (depth > 0 && cuts[depth - 1].done == PARTS)
            depth--;
        if (depth == 0) return;
        cut *latest = &cuts[depth - 1];
        start = latest->bounds[latest->done];
        end = latest->bounds[++latest->done];
    }
}

KERNEL_OF(1) NAME(SORT_ARGUMENTS, sort_parameters p)
{
    const long item = get_global_id(0), end = min((item + 1) * p.share, p.jobs);
    const bench b = lay_out_bench(workspace + item * p.work_bytes, p.room);
    for (long job = item * p.share; job < end; job++) {
        const long line = job / p.splitting.buckets, bucket = job % p.splitting.buckets;
        const place home = home_place(sorted, indices, &p, locate(p.axes, p.lines, line));
        const place away = spare_place(spare, spare_indices, &p, line);
        global const count_t *ends = table_of(tables, &p, line).ends;
        sort_bucket(b, &away, &home, bucket ? ends[bucket - 1] : 0, ends[bucket], &p);
    }
}
