// Finds the bins of a batch of values. A bin holds its lower edge, and the last its upper one too.
//
// Takes from C:
//   SOURCE_CLASS  the CLASS_ of the source's type
//   source_t      an element of the source, or an edge
//   value_t       the same in arithmetic
//   distance_t    the difference of two values, the larger first
//   real_t        what a guess is computed in
// From count/batch_gpu.cl or batch_cpu.cl:
//   BATCH         values in a batch
//   IN_BATCH      a loop over them

#define FROM_BITS(type, bits)                                                                      \
    (((union {                                                                                     \
         ulong word;                                                                               \
         type value;                                                                               \
     }){bits})                                                                                     \
         .value)

// Outside the edges, and for NaN, a guess stays nearest to the end, but beyond any doubt.
#define OUTSIDE 0.375F

// Adding this rounds a guess to the whole number in its last bits, which is faster than converting.
#define ROUNDER 0x1.8p23F

INLINE float guess_bin(value_t value, const bin_finder *finder)
{
    const value_t origin = FROM_BITS(value_t, finder->origin);
    const real_t scale = FROM_BITS(real_t, finder->scale);
#if SOURCE_CLASS >= CLASS_HALF
    const float guess = (float)((value - origin) * scale) + finder->bias;
#else
    const distance_t distance = (distance_t)value - (distance_t)origin;
    const float guess = value < origin ? -1 : (float)distance * scale + finder->bias;
#endif
    const float highest = (float)finder->bins + OUTSIDE;
#ifdef RUNS_ON_CPU
    // Each is one instruction there, which fmax and fmin are not.
    const float raised = guess > -OUTSIDE ? guess : -OUTSIDE;
    return raised < highest ? raised : highest;
#else
    return fmin(fmax(guess, -OUTSIDE), highest);
#endif
}

INLINE int nearest_whole(float guess)
{
    return as_int(guess + ROUNDER) - as_int(ROUNDER);
}

INLINE void bin_by_guess(const value_t *value, index_t *bin, const bin_finder *finder,
                         global const source_t *edges)
{
    int in_doubt = 0;
    IN_BATCH (k) {
        const float middle = guess_bin(value[k], finder) - 0.5F;
        bin[k] = nearest_whole(middle);
        in_doubt |= fabs(middle - ((middle + ROUNDER) - ROUNDER)) >= 0.5F - finder->doubt;
    }
    if (!in_doubt) return;

    IN_BATCH (k) {
        const int nearest = nearest_whole(guess_bin(value[k], finder));
        const value_t edge = value_of(edges[nearest]);
        const bool is_past =
            (value[k] > edge) | ((value[k] == edge) & (nearest != (int)finder->bins));
        bin[k] = nearest - !is_past;
    }
}

// All searches take the same steps, so that their loads overlap.
INLINE void bin_by_search(const value_t *value, index_t *bin, const bin_finder *finder,
                          global const source_t *edges)
{
    const index_t bins = (index_t)finder->bins, reach = (index_t)finder->reach;
    index_t span = reach < bins / 2 ? 2 * reach + 1 : bins;
    IN_BATCH (k)
        bin[k] = clamp((index_t)guess_bin(value[k], finder) - reach, (index_t)0, bins - span);
#pragma unroll 1
    for (; span > 1; span -= span / 2) {
        IN_BATCH (k) {
            const index_t middle = bin[k] + span / 2;
            bin[k] = value[k] >= value_of(edges[middle]) ? middle : bin[k];
        }
    }
    const value_t lowest = value_of(edges[0]), highest = value_of(edges[bins]);
    IN_BATCH (k)
        bin[k] = (value[k] >= lowest) & (value[k] <= highest) ? bin[k] : -1;
}

INLINE void bin_by_value(const value_t *value, index_t *bin, const tally_parameters *p,
                         global stray_report *report)
{
    int has_stray = 0;
    IN_BATCH (k) {
        const bool is_stray = (ulong)value[k] >= (ulong)p->finder.bins;
        bin[k] = is_stray ? -1 : (index_t)value[k];
        has_stray |= is_stray;
    }
    if (!has_stray || report->is_taken) return;

    value_t stray = 0;
    IN_BATCH (k)
        stray = bin[k] < 0 ? value[k] : stray;
    report_stray(report, p->range, (long)stray);
}

// A value that has no bin gets -1, or the number of bins.
INLINE void find_bins(const value_t *value, index_t *bin, const tally_parameters *p,
                      global const source_t *edges, global stray_report *report)
{
    if (SOURCE_CLASS < CLASS_HALF && p->finder.method == BIN_BY_VALUE)
        bin_by_value(value, bin, p, report);
    else if (p->finder.method == BIN_BY_GUESS)
        bin_by_guess(value, bin, &p->finder, edges + p->finder.first_edge);
    else
        bin_by_search(value, bin, &p->finder, edges + p->finder.first_edge);
}
