// Sorts a run that fits in the cache. Its elements are copied to the workspace and stay there,
// while their positions are sorted by prefix. Whole keys are compared only where prefixes tie.
//
// Takes from C:
//   NAME, INDEXED
// From sort/keys.cl, sort/places.cl and sort/spans_cpu.cl:
//   element_t, key_t, to_key, place, span, prefix_of

#define OUT_OF_LINE static __attribute__((noinline))

enum {
    MAX_DIGIT_BITS = 11,
    MAX_DIGITS = 3,
    CARRIED_BITS = 32 - POSITION_BITS,
    FEW = 12, // Insertion sorts this many best.
};

// The arrays of one run. BENCH_BYTES has their size, less the indices.
typedef struct {
    global element_t *elements;
    global key_t *keys;
    global count_t *indices; // Only where the run is a part of a line.
    global uint *prefixes, *words;
    global ushort *order, *other_order;
} bench;

INLINE bench lay_out_bench(global char *memory, long room)
{
    bench b;
    b.elements = (global element_t *)memory;
    b.keys = b.elements + room;
    b.prefixes = (global uint *)(b.keys + room);
    b.words = b.prefixes + room;
    b.order = (global ushort *)(b.words + room);
    b.other_order = b.order + room;
    b.indices = (global count_t *)(b.other_order + room);
    return b;
}

OUT_OF_LINE span load_run(const bench *b, const place *from, long start, int count, key_order order)
{
    global element_t *restrict elements = b->elements;
    global key_t *restrict keys = b->keys;
    const long step = from->key_step;
    global const element_t *first = from->keys + start * step;
    if (step == 1) {
        VECTORISED
        for (int i = 0; i < count; i++)
            elements[i] = first[i];
    } else {
        for (int i = 0; i < count; i++)
            elements[i] = first[i * step];
    }

    span all = EMPTY_SPAN;
    KEYS_VECTORISED
    for (int i = 0; i < count; i++) {
        keys[i] = to_key(elements[i], order);
        all = widen(all, keys[i]);
    }
    return all;
}

INLINE void insert_each(global const key_t *keys, global ushort *order, int count)
{
    for (int i = 1; i < count; i++) {
        const ushort moved = order[i];
        int at = i;
        for (; at > 0 && key_less(keys[moved], keys[order[at - 1]]); at--)
            order[at] = order[at - 1];
        order[at] = moved;
    }
}

// A merge sort of positions by their whole keys.
OUT_OF_LINE void sort_by_comparing(global const key_t *keys, global ushort *order,
                                   global ushort *room, int count)
{
    for (int start = 0; start < count; start += FEW)
        insert_each(keys, order + start, min(count - start, (int)FEW));
    for (int run = FEW; run < count; run *= 2) {
        for (int start = 0; start + run < count; start += 2 * run) {
            int left = 0, right = start + run;
            const int end = min(right + run, count);
            if (!key_less(keys[order[right]], keys[order[right - 1]])) continue;
            for (int i = 0; i < run; i++)
                room[i] = order[start + i];
            for (int to = start; left < run; to++) {
                const ushort a = room[left], b = order[min(right, end - 1)];
                const bool takes_right = (right < end) & key_less(keys[b], keys[a]);
                order[to] = takes_right ? b : a;
                right += takes_right;
                left += !takes_right;
            }
        }
    }
}

// Completes an order by prefix. Most ties are in order already, so it looks for those that are not.
OUT_OF_LINE void break_ties(const bench *b, int count, span all, int shift)
{
    global const key_t *keys = b->keys;
    global ushort *order = b->order;
    for (int i = 1; i < count; i++) {
        if (!key_less(keys[order[i]], keys[order[i - 1]])) continue;
        const uint prefix = prefix_of(keys[order[i]], all, shift);
        int start = i - 1;
        while (start > 0 && prefix_of(keys[order[start - 1]], all, shift) == prefix)
            start--;
        while (i + 1 < count && prefix_of(keys[order[i + 1]], all, shift) == prefix)
            i++;
        sort_by_comparing(keys, order + start, b->other_order, i + 1 - start);
    }
}

// Counts the digits, and turns each count into the place of the first with that digit.
INLINE void find_starts(uint next[MAX_DIGITS][1 << MAX_DIGIT_BITS], global const uint *prefixes,
                        int count, int digits, int low_bits, int bits)
{
    const uint low_mask = (1 << low_bits) - 1, mask = (1 << bits) - 1;
    for (int digit = 0; digit < digits; digit++) {
        VECTORISED
        for (uint value = 0; value <= (digit ? mask : low_mask); value++)
            next[digit][value] = 0;
    }
    for (int i = 0; i < count; i++) {
        const uint prefix = prefixes[i];
        next[0][prefix & low_mask]++;
        if (digits > 1) next[1][prefix >> low_bits & mask]++;
        if (digits > 2) next[2][prefix >> (low_bits + bits)]++;
    }
    for (int digit = 0; digit < digits; digit++) {
        for (uint value = 0, before = 0; value <= (digit ? mask : low_mask); value++) {
            const uint own = next[digit][value];
            next[digit][value] = before;
            before += own;
        }
    }
}

// A radix sort. After its first pass, each position travels in one word with its other digits.
INLINE void order_by_prefix(const bench *b, int count, int prefix_bits, int digits)
{
    const int low_bits = max((prefix_bits + digits - 1) / digits, prefix_bits - CARRIED_BITS);
    const int bits = digits > 1 ? (prefix_bits - low_bits + digits - 2) / (digits - 1) : 0;
    const uint low_mask = (1 << low_bits) - 1, mask = (1 << bits) - 1;
    global uint *prefixes = b->prefixes, *words = b->words;
    global ushort *order = b->order;
    uint next[MAX_DIGITS][1 << MAX_DIGIT_BITS];
    find_starts(next, prefixes, count, digits, low_bits, bits);
    if (digits == 1) {
        for (int i = 0; i < count; i++)
            order[next[0][prefixes[i]]++] = i;
        return;
    }

    for (int i = 0; i < count; i++) {
        const uint prefix = prefixes[i];
        words[next[0][prefix & low_mask]++] = prefix >> low_bits << POSITION_BITS | i;
    }
    for (int i = 0; digits == 3 && i < count; i++) {
        const uint word = words[i];
        prefixes[next[1][word >> POSITION_BITS & mask]++] = word;
    }
    global const uint *last = digits == 3 ? prefixes : words;
    const int last_shift = POSITION_BITS + (digits - 2) * bits;
    for (int i = 0; i < count; i++) {
        const uint word = last[i];
        order[next[digits - 1][word >> last_shift]++] = word % (1 << POSITION_BITS);
    }
}

// Each number of digits gets loops of its own.
OUT_OF_LINE void order_run(const bench *b, int count, span all)
{
    if (count <= FEW || !span_bits(all)) {
        VECTORISED
        for (int i = 0; i < count; i++)
            b->order[i] = i;
        if (span_bits(all)) sort_by_comparing(b->keys, b->order, b->other_order, count);
        return;
    }

    const int widest = clamp(32 - (int)clz(count), 5, (int)MAX_DIGIT_BITS);
    const int shift = prefix_shift(all, widest + min(2 * widest, (int)CARRIED_BITS));
    const int bits = span_bits(all) - shift, digits = (bits + widest - 1) / widest;
    global const key_t *restrict keys = b->keys;
    global uint *restrict prefixes = b->prefixes;
    KEYS_VECTORISED
    for (int i = 0; i < count; i++)
        prefixes[i] = prefix_of(keys[i], all, shift);
    if (digits == 1)
        order_by_prefix(b, count, bits, 1);
    else if (digits == 2)
        order_by_prefix(b, count, bits, 2);
    else
        order_by_prefix(b, count, bits, 3);
    if (shift) break_ties(b, count, all, shift);
}

// `carried` says whether the bench has indices. Otherwise they count from `start`.
OUT_OF_LINE void store_run(const bench *b, const place *home, long start, int count, bool carried,
                           bool keeps_keys)
{
    const place to = *home;
    global const ushort *order = b->order;
    global const element_t *elements = b->elements;
    global const count_t *indices = b->indices;
    for (int i = 0; keeps_keys && i < count; i++)
        to.keys[(start + i) * to.key_step] = elements[order[i]];
    for (int i = 0; INDEXED && i < count; i++)
        set_index(to, start + i, carried ? indices[order[i]] : start + order[i]);
}

// The two places may be one.
OUT_OF_LINE void sort_run(bench b, const place *from, const place *to, long start, int count,
                          const sort_parameters *p)
{
    const bool carried = INDEXED && from->index_width;
    const span all = load_run(&b, from, start, count, p->order);
    for (int i = 0; carried && i < count; i++)
        b.indices[i] = index_at(*from, start + i);
    order_run(&b, count, all);
    store_run(&b, to, start, count, carried, p->keeps_keys);
}

// For lines that fit in the cache, and are too long or too few for a network.
KERNEL_OF(1) NAME(SORT_ARGUMENTS, sort_parameters p)
{
    const long item = get_global_id(0), end = min((item + 1) * p.share, p.jobs);
    const bench b = lay_out_bench(workspace + item * p.work_bytes, p.room);
    for (long line = item * p.share; line < end; line++) {
        const offsets at = locate(p.axes, p.lines, line);
        const place from = source_place(source, &p, at), to = home_place(sorted, indices, &p, at);
        sort_run(b, &from, &to, 0, p.length, &p);
    }
}
