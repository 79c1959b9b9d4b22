// The kernels before and after a tally. They prepare the edges, clear the totals, and at last turn
// each total into an element of the result.
//
// Takes from C:
//   GROUP     work-items in a group
//   WEIGHTED  1 if each value has a weight
// From count/batch_gpu.cl or batch_cpu.cl:
//   EACH_JOB  a loop over this work-item's part of some jobs

KERNEL_OF(GROUP)
count_clear(COUNT_BUFFERS, clear_parameters p)
{
    EACH_JOB (word, p.words)
        totals[word] = 0;
    EACH_JOB (edge, p.unchecked_edges) {
        const value_t own = value_of(edges[p.first_edge + edge]);
        const value_t before = value_of(edges[p.first_edge + edge - (edge > 0)]);
        if (own != own || own < before) report_stray(report, p.disorder, edge);
    }
}

KERNEL_OF(GROUP)
count_place_edges(COUNT_BUFFERS, edge_parameters p)
{
#pragma unroll 1
    for (int i = get_local_id(0); i < p.count; i += GROUP) {
        LOOK_UP(uint, word, p.words, LENGTH_OF(p.words), i);
        ((global uint *)edges)[p.first_word + i] = *word;
    }
}

// In two's complement.
typedef struct {
    ulong low, high;
} total_t;

INLINE total_t add_planes(global const uint *totals, totals_layout layout, long bin)
{
    total_t sum = {0, 0};
#pragma unroll 1
    for (long plane = 0; plane < layout.planes; plane++) {
        global const uint *word = totals + (plane * layout.plane_bins + bin) * layout.words;
        const ulong low = upsample(layout.words > 1 ? word[1] : 0, word[0]);
        sum.low += low;
        sum.high += (WEIGHTED ? upsample(word[3], word[2]) : 0) + (sum.low < low);
    }
    return sum;
}

INLINE ulong infinity_in(number_format format)
{
    return (ulong)top_exponent(format) << (format.digits - 1);
}

INLINE ulong sign_in(number_format format)
{
    return 1UL << (8 * format.width - 1);
}

// The bits of the float that is nearest to total * 2^scale. Ties go to even.
INLINE ulong round_total(total_t total, int scale, number_format format)
{
    const bool is_negative = (long)total.high < 0;
    const ulong low = is_negative ? -total.low : total.low;
    const ulong high = is_negative ? ~total.high + !total.low : total.high;
    if (!low && !high) return 0;

    // The leading bit goes to bit 62, and those that do not fit leave a mark in bit 0.
    const int leading = high ? 127 - (int)clz(high) : 63 - (int)clz(low), excess = leading - 62;
    const ulong digits = excess <= 0
                             ? low << -excess
                             : high << (64 - excess) | low >> excess | (low << (64 - excess) != 0);

    const int top = top_exponent(format), exponent = min(leading + scale + top / 2, top);
    const int dropped = 63 - format.digits + max(1 - exponent, 0);
    const ulong rounded =
        dropped > 63 ? 0
                     : (digits + (1UL << (dropped - 1)) - 1 + (digits >> dropped & 1)) >> dropped;
    const ulong bits = ((ulong)max(exponent - 1, 0) << (format.digits - 1)) + rounded;
    return min(bits, infinity_in(format)) | (is_negative ? sign_in(format) : 0);
}

INLINE ulong make_result(total_t total, uint peak, number_format weight, number_format result)
{
    const bool is_zero = !total.low && !total.high;
    if (!result.digits) return result.is_bool ? !is_zero : total.low;
    if (!weight.digits) return round_total(total, 0, result);

    const int top = top_exponent(weight), highest = peak >> exponent_shift(weight);
    if (highest < top) return round_total(total, max(highest, 1) - top / 2 - PEAK_BIT, result);
    const uint infinity = (uint)top << exponent_shift(weight);
    if (peak == infinity) return infinity_in(result);
    if (peak == infinity + 1 && is_zero) return infinity_in(result) | sign_in(result);
    return infinity_in(result) | 1UL << (result.digits - 2);
}

KERNEL_OF(GROUP)
count_finish(COUNT_BUFFERS, finish_parameters p)
{
    EACH_JOB (bin, p.count) {
        const uint peak = p.weight.digits && bin < p.bins ? totals[p.totals.first_peak + bin] : 0;
        const ulong bits =
            bin < p.bins ? make_result(add_planes(totals, p.totals, bin), peak, p.weight, p.result)
                         : 0;
        WITH_WIDTH(p.result.width, ((global number_t *)result)[p.offset + bin * p.step] = bits);
    }
}
