// Medians of sorted lines of complex numbers.
//
// Takes from C:
//   NAME       the kernel's name
//   GROUP      work-items in a group
//   complex_t  an element, as a pair of floats
// From the other files of select/:
//   BUFFERS, LINE_AT, EACH_JOB, value_at

KERNEL_OF(GROUP) NAME(BUFFERS, select_parameters p)
{
    EACH_JOB (job) {
        const line_view line = LINE_AT(job);
        global const complex_t *sorted = (global const complex_t *)line.source;

        // Numbers with a NaN in either part come last.
        long valid = 0;
        for (long high = p.length, trial = high - 1; valid < high; trial = (valid + high) / 2) {
            if (any(isnan(sorted[trial])))
                high = trial;
            else
                valid = trial + 1;
        }

        complex_t median = NAN;
        if (valid < p.length && (valid == 0 || !p.goal.skips_nan))
            median = sorted[p.length - 1];
        else if (valid % 2)
            median = 0 + sorted[valid / 2];
        else if (valid)
            median = (0 + sorted[valid / 2 - 1] + sorted[valid / 2]) * 0.5f;
        *(global complex_t *)value_at(&p, line, 0) = median;
    }
}
