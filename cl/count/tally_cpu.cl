// Each work-item counts or weighs its share of the values in planes of totals that are its own.
// Neighbouring values use different planes, so that equal ones do not wait for each other's sums.
// Values that have no bin go to one past the last.
//
// Takes from C:
//   WEIGHTED  1 if each value has a weight
//   value_t   an element of the source in arithmetic
// From count/batch_cpu.cl:
//   BATCH, IN_BATCH  the values that are handled at once, and a loop over them

// With more, the totals of a whole batch are fetched before any is waited for.
enum { CACHED_BINS = 1 << 15 };

INLINE long plane_start(int n, const tally_parameters *p)
{
    return (n & ((1 << p->copy_bits) - 1)) * p->totals.plane_bins;
}

INLINE void raise_peaks(global uint *restrict own, const long *bin, const ulong *weight,
                        const tally_parameters *p)
{
    uint peak[BATCH];
    IN_BATCH (k)
        peak[k] = peak_of(weight[k]);
#pragma unroll 1
    for (int first = 0; first < BATCH; first += MAX_PLANES) {
        UNROLLED (n, MAX_PLANES) {
            global uint *highest = own + plane_start(n, p) + bin[first + n];
            *highest = max(*highest, peak[first + n]);
        }
    }
}

// The first plane gets the highest of all.
INLINE void join_peaks(global uint *peaks, long first, long end, totals_layout layout)
{
    for (long plane = 1; plane < layout.planes; plane++) {
        VECTORISED
        for (long bin = first; bin < end; bin++)
            peaks[bin] = max(peaks[bin], peaks[plane * layout.plane_bins + bin]);
    }
}

INLINE void fix_weights(ulong *weight, const long *bin, global const uint *peaks,
                        number_format format)
{
    if (!format.digits) {
        IN_BATCH (k)
            weight[k] = fix_integer(weight[k], format);
        return;
    }
    uint peak[BATCH];
#pragma unroll 4
    for (int k = 0; k < BATCH; k++)
        peak[k] = peaks[bin[k]];
    IN_BATCH (k)
        weight[k] = fix_float(weight[k], peak[k], format);
}

INLINE void add_batch(global ulong *restrict own, const long *bin, const ulong *fixed,
                      const tally_parameters *p)
{
    const number_format format = p->weight;
#pragma unroll 1
    for (int first = 0; first < BATCH; first += MAX_PLANES) {
        UNROLLED (n, MAX_PLANES) {
            const int k = first + n;
#if WEIGHTED
            global ulong *total = own + 2 * plane_start(n, p) + 2 * bin[k];
            const ulong addend = fixed[k], low = total[0] + addend;
            total[0] = low;
            total[1] += extension_of(addend, format) + (low < addend);
#else
            (own + plane_start(n, p))[bin[k]]++;
#endif
        }
    }
}

KERNEL_OF(1)
count_tally(COUNT_BUFFERS, tally_parameters p)
{
    const long item = get_group_id(0), first = item * p.share, bins = p.finder.bins;
    const long own = (item << p.copy_bits) * p.totals.plane_bins;
    global ulong *sums = (global ulong *)(totals + own * p.totals.words);
    global uint *peaks = totals + p.totals.first_peak;
    if (WEIGHTED && p.pass == JOINS_PEAKS) {
        join_peaks(peaks, first, min(first + p.share, bins), p.totals);
        return;
    }

    reader at;
    at.column = seek(&at.rows, p.axes, p.all, first);
    for (long left = min(p.share, p.all.count - first); left > 0; left -= BATCH) {
        value_t value[BATCH];
        ulong weight[BATCH];
        long bin[BATCH];
        load_batch(value, weight, &p, source, weights, &at, min(left, (long)BATCH));
        find_bins(value, bin, &p, edges, report);
        IN_BATCH (k)
            bin[k] = bin[k] < 0 ? bins : bin[k];
#pragma unroll 1
        for (long k = left; k < BATCH; k++)
            bin[k] = bins;

        if (WEIGHTED && p.pass == RAISES_PEAKS) {
            raise_peaks(peaks + own, bin, weight, &p);
            continue;
        }
        if (bins > CACHED_BINS) {
#pragma unroll 4
            for (int k = 0; k < BATCH; k++)
                PREFETCH(sums + (1 + WEIGHTED) * bin[k]);
        }
        if (WEIGHTED) fix_weights(weight, bin, peaks, p.weight);
        add_batch(sums, bin, weight, &p);
    }
}
