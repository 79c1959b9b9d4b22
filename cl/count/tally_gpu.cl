// Template: a group counts or weighs its share of the values in local memory, and then adds what it
// found to the totals. Or it finds the bins' peaks in the same way.
//
// Takes from C:
//   NAME         the kernel's name
//   GROUP        work-items in a group
//   DEPTH        packs that a work-item loads at once
//   VOLUME       words of local memory
//   WIDE         1 if indices have 64 bits, and so do counts
//   WEIGHTED     1 if each value has a weight
//   FINDS_PEAKS  1 for the first pass over float weights
//   value_t      an element of the source in arithmetic
// From count/batch_gpu.cl:
//   BATCH, IN_BATCH  the values in those packs, and a loop over them

#define weigh JOIN(weigh_for_, NAME)
#define add_local JOIN(add_local_for_, NAME)
#define add_global JOIN(add_global_for_, NAME)
#define join_copies JOIN(join_copies_for_, NAME)

#undef SLOT_WORDS
#define SLOT_WORDS (WEIGHTED && !FINDS_PEAKS ? LOCAL_SUM_WORDS : 1)

// What one weight adds to its bin, or else its peak.
INLINE void weigh(uint *amount, ulong weight, count_t bin, const tally_parameters *p,
                  global const uint *totals)
{
#if FINDS_PEAKS
    amount[0] = peak_of(weight);
#elif WEIGHTED
    global const uint *peaks = START_AT(uint, totals, p->totals.first_peak);
    const long fixed = p->weight.digits ? fix_float(weight, peaks[bin], p->weight)
                                        : fix_integer(weight, p->weight);
    amount[0] = (uint)fixed;
    amount[1] = (uint)(fixed >> 32);
    amount[2] = amount[3] = (uint)extension_of(fixed, p->weight);
#else
    amount[0] = 1;
    amount[1] = 0;
#endif
}

INLINE void add_local(local uint *copy, const uint *amount, const tally_parameters *p)
{
#if FINDS_PEAKS
    atomic_max(copy, amount[0]);
#elif WEIGHTED
    ADD_WORDS(copy, word_step(p), LOCAL_SUM_WORDS, amount);
#else
    atomic_inc(copy);
#endif
}

INLINE void add_global(global uint *totals, count_t bin, const uint *amount,
                       const tally_parameters *p)
{
#if FINDS_PEAKS
    if (amount[0]) atomic_max(totals + p->totals.first_peak + bin, amount[0]);
#else
    enum { WORDS = WEIGHTED ? SUM_WORDS : 1 + WIDE };
    ADD_WORDS(totals + (long)bin * WORDS, 1, WORDS, amount);
#endif
}

// Neighbouring work-items start at different copies, and so in different banks.
INLINE void join_copies(uint *amount, local uint *room, uint slot, const tally_parameters *p)
{
    ulong sum[LOCAL_SUM_WORDS] = {0};
#pragma unroll 1
    for (uint n = 0; n < 1U << p->copy_bits; n++) {
        local const uint *copy = find_copy(room, p, slot, slot + n);
        UNROLLED (w, SLOT_WORDS)
            sum[w] = FINDS_PEAKS ? max((uint)sum[w], *copy) : sum[w] + copy[w * word_step(p)];
    }
    sum[1] += sum[0] >> 32;
    sum[2] += sum[1] >> 32;
    UNROLLED (w, LOCAL_SUM_WORDS)
        amount[w] = (uint)sum[w];
    amount[3] = (uint)((int)amount[2] >> 31);
}

KERNEL_OF(GROUP)
NAME(COUNT_BUFFERS, tally_parameters p)
{
    local uint room[VOLUME + MAX_COPIES];
    local uint *owners = room + SLOT_WORDS * word_step(&p);
    const uint item = get_local_id(0), windows = max(p.windows, 1);
    for (uint word = item; word < SLOT_WORDS * word_step(&p) + p.is_claimed * p.slots;
         word += GROUP)
        room[word] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    const count_t bins = (count_t)p.finder.bins, first_bin = GROUP_INDEX % windows * p.slots;
    const count_t slots = p.is_claimed ? p.slots : min((count_t)p.slots, bins - first_bin);
    const count_t first = GROUP_INDEX / windows * (count_t)p.share;
    const count_t end = min(first + (count_t)p.share, (count_t)p.all.count);
#pragma unroll 1
    for (count_t index = first + item; index < end; index += DEPTH * GROUP) {
        value_t value[BATCH];
        ulong weight[BATCH];
        index_t bin[BATCH];
        const uint absent = load_batch(value, weight, &p, source, weights, index, end);
        find_bins(value, bin, &p, edges, report);
        if (absent) {
            IN_BATCH (k)
                bin[k] = absent >> k & 1 ? -1 : bin[k];
        }

        if (!WEIGHTED && !p.is_claimed) {
            // A spare word takes the values of other bins, which costs less than a branch.
            const uint copies = 1U << p.copy_bits, spare = word_step(&p) + item % MAX_COPIES;
            const uint lead = (item & (copies - 1)) - (uint)first_bin * copies;
            IN_BATCH (k)
                atomic_inc(room + min((uint)bin[k] * copies + lead, spare));
            continue;
        }
        IN_BATCH (k) {
            if ((count_t)bin[k] - first_bin >= (p.is_claimed ? bins : slots)) continue;
            uint amount[SUM_WORDS], slot = (uint)(bin[k] - first_bin);
            weigh(amount, weight[k], bin[k], &p, totals);
            if (!p.is_claimed || claim_slot(owners, &p, bin[k], &slot))
                add_local(find_copy(room, &p, slot, item), amount, &p);
            else
                add_global(totals, bin[k], amount, &p);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll 1
    for (uint slot = item; slot < slots; slot += GROUP) {
        if (p.is_claimed && owners[slot] == UNCLAIMED) continue;
        uint amount[SUM_WORDS];
        join_copies(amount, room, slot, &p);
        add_global(totals, p.is_claimed ? owners[slot] - 1 : first_bin + slot, amount, &p);
    }
}
