// Each work-item counts or weighs its share of the values in planes of totals that are its own.
// Neighbouring values use different planes, so that equal ones do not wait for each other's sums.
// Values that have no bin go to one past the last.
//
// Takes from C:
//   WEIGHTED  1 if each value has a weight
//   value_t   an element of the source in arithmetic
// From count/batch_cpu.cl:
//   BATCH, IN_BATCH  the values that are handled at once, and a loop over them

// All work-items share the peaks, which seldom rise.
INLINE void raise_peaks(global uint *peaks, const long *bin, const ulong *weight)
{
    uint peak[BATCH];
    IN_BATCH (k)
        peak[k] = peak_of(weight[k]);
#pragma unroll 4
    for (int k = 0; k < BATCH; k++) {
        if (peak[k] > peaks[bin[k]]) atomic_max(&peaks[bin[k]], peak[k]);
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

INLINE void add_batch(global ulong *own, const long *bin, const ulong *fixed,
                      const tally_parameters *p)
{
    const number_format format = p->weight;
    long plane[MAX_PLANES];
    UNROLLED (n, MAX_PLANES)
        plane[n] = (n & ((1 << p->copy_bits) - 1)) * p->totals.plane_bins;
#pragma unroll 1
    for (int first = 0; first < BATCH; first += MAX_PLANES) {
        UNROLLED (n, MAX_PLANES) {
            const int k = first + n;
#if WEIGHTED
            global ulong *total = own + 2 * plane[n] + 2 * bin[k];
            const ulong addend = fixed[k], low = total[0] + addend;
            total[0] = low;
            total[1] += extension_of(addend, format) + (low < addend);
#else
            (own + plane[n])[bin[k]]++;
#endif
        }
    }
}

KERNEL_OF(1)
count_tally(COUNT_BUFFERS, tally_parameters p)
{
    const long item = get_group_id(0), first = item * p.share, bins = p.finder.bins;
    const long own = (item << p.copy_bits) * p.totals.plane_bins * p.totals.words;
    global uint *peaks = totals + p.totals.first_peak;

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

        if (WEIGHTED && p.finds_peaks) {
            raise_peaks(peaks, bin, weight);
            continue;
        }
        if (WEIGHTED) fix_weights(weight, bin, peaks, p.weight);
        add_batch((global ulong *)(totals + own), bin, weight, &p);
    }
}
