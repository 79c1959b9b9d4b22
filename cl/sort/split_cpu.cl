// The kernels that split long lines into buckets: ranges of keys that mostly fit in the cache.
//
// A sample of a line gives a span, which is cut into bins of equal width, and tells how to group
// those into buckets of equal size. Chunks are counted, the counts are scanned, and the elements
// are scattered to the spare place. The sample affects only the speed.
//
// From sort/places.cl and sort/spans_cpu.cl:
//   place, span, prefix_of, KEYS_VECTORISED

enum { SAMPLES_PER_BUCKET = 16, BATCH = 256 };

typedef struct {
    global span *sampled;
    global count_t *ends;   // Of the buckets.
    global count_t *counts; // A row for each chunk, with a column for each bucket.
    global ushort *bucket_of_bin;
} table;

INLINE table table_of(global count_t *tables, const sort_parameters *p, long line)
{
    global count_t *first = tables + line * p->splitting.table_length;
    global count_t *ends = first + SPAN_WORDS, *counts = ends + p->splitting.buckets;
    return (table){(global span *)first, ends, counts,
                   (global ushort *)(counts + p->splitting.chunks.value * p->splitting.buckets)};
}

// One from each of `count` equal parts of the line, at no fixed place in it.
INLINE key_t sample_key(place from, const sort_parameters *p, long sample, long count)
{
    const long part = p->length / count;
    const long at = sample * part + mul_hi((ulong)sample * 0x9e3779b97f4a7c15, (ulong)part);
    return to_key(from.keys[at * from.key_step], p->order);
}

KERNEL_OF(1) sort_sample(SORT_ARGUMENTS, sort_parameters p)
{
    const long item = get_global_id(0), end = min((item + 1) * p.share, p.jobs);
    const long samples = p.splitting.buckets * SAMPLES_PER_BUCKET;
    for (long line = item * p.share; line < end; line++) {
        const place from = source_place(source, &p, locate(p.axes, p.lines, line));
        const table t = table_of(tables, &p, line);
        global key_t *keys = spare + line * p.length;

        // NaN would stretch the span over keys that no number has.
        span all = EMPTY_SPAN;
        for (long i = 0; i < samples; i++) {
            keys[i] = sample_key(from, &p, i, samples);
            if (i == 0 || !key_equal(keys[i], LAST_KEY)) all = widen(all, keys[i]);
        }
        *t.sampled = all;

        const int bins = 1 << p.splitting.bin_bits, shift = prefix_shift(all, p.splitting.bin_bits);
        for (int bin = 0; bin < bins; bin++)
            t.bucket_of_bin[bin] = 0;
        for (long i = 0; i < samples; i++)
            t.bucket_of_bin[prefix_of(lesser_key(keys[i], all.greatest), all, shift)]++;
        for (int bin = 0, before = 0; bin < bins; bin++) {
            const int own = t.bucket_of_bin[bin];
            t.bucket_of_bin[bin] =
                min((before + own / 2) / SAMPLES_PER_BUCKET, p.splitting.buckets - 1);
            before += own;
        }
    }
}

typedef struct {
    element_t elements[BATCH];
    uint buckets[BATCH];
} batch;

OUT_OF_LINE void load_batch(batch *loaded, const place *from, long start, int count, table t,
                            const sort_parameters *p)
{
    const key_order order = p->order;
    const span all = *t.sampled;
    const int shift = prefix_shift(all, p->splitting.bin_bits);
    global const element_t *first = from->keys + start * from->key_step;
    element_t *elements = loaded->elements;
    if (from->key_step == 1) {
        VECTORISED
        for (int i = 0; i < count; i++)
            elements[i] = first[i];
    } else {
        for (int i = 0; i < count; i++)
            elements[i] = first[i * from->key_step];
    }
    KEYS_VECTORISED
    for (int i = 0; i < count; i++) {
        const key_t key = to_key(elements[i], order), above = greater_key(key, all.least);
        loaded->buckets[i] = prefix_of(lesser_key(above, all.greatest), all, shift);
    }
    // Those are bins. In a loop of their own, the loads of their buckets hold up no store.
    for (int i = 0; i < count; i++)
        loaded->buckets[i] = t.bucket_of_bin[loaded->buckets[i]];
}

// One chunk of one line.
typedef struct {
    long line, start, end;
    place from;
    table t;
    global count_t *counts;
} chunk;

INLINE chunk find_chunk(global element_t *source, global count_t *tables, const sort_parameters *p,
                        long job)
{
    const long line = job / p->splitting.chunks.value, number = job % p->splitting.chunks.value;
    const long start = number * p->splitting.chunk_length;
    const table t = table_of(tables, p, line);
    return (chunk){line,
                   start,
                   min(start + p->splitting.chunk_length, p->length),
                   source_place(source, p, locate(p->axes, p->lines, line)),
                   t,
                   t.counts + number * p->splitting.buckets};
}

KERNEL_OF(1) sort_count(SORT_ARGUMENTS, sort_parameters p)
{
    const long item = get_global_id(0), end = min((item + 1) * p.share, p.jobs);
    for (long job = item * p.share; job < end; job++) {
        const chunk c = find_chunk(source, tables, &p, job);
        for (int bucket = 0; bucket < p.splitting.buckets; bucket++)
            c.counts[bucket] = 0;
        for (long start = c.start; start < c.end; start += BATCH) {
            const int count = min(c.end - start, (long)BATCH);
            batch next;
            load_batch(&next, &c.from, start, count, c.t, &p);
            for (int i = 0; i < count; i++)
                c.counts[next.buckets[i]]++;
        }
    }
}

KERNEL_OF(1) sort_scan(SORT_ARGUMENTS, sort_parameters p)
{
    const long item = get_global_id(0), end = min((item + 1) * p.share, p.jobs);
    for (long line = item * p.share; line < end; line++) {
        const table t = table_of(tables, &p, line);
        count_t before = 0;
        for (int bucket = 0; bucket < p.splitting.buckets; bucket++) {
            for (long chunk = 0; chunk < p.splitting.chunks.value; chunk++) {
                global count_t *count = &t.counts[chunk * p.splitting.buckets + bucket];
                const count_t own = *count;
                *count = before;
                before += own;
            }
            t.ends[bucket] = before;
        }
    }
}
