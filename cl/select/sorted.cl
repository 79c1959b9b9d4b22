// Quantiles of lines that are sorted already, or empty.
//
// Takes from C:
//   NAME   the kernel's name
//   GROUP  work-items in a group
// From the other files of select/:
//   BUFFERS, LINE_AT, EACH_JOB, word_t, key_of, position, write_quantile

INLINE bool is_valid_at(const select_parameters *p, line_view line, index_t index)
{
    return key_of(p, element_at(p, line, index)) <= last_valid_key(p);
}

// NaN comes last.
INLINE index_t count_valid(const select_parameters *p, line_view line)
{
    index_t low = 0, high = (index_t)p->length;
    for (index_t trial = high - 1; low < high; trial = low + (high - low) / 2) {
        if (is_valid_at(p, line, trial))
            low = trial + 1;
        else
            high = trial;
    }
    return low;
}

KERNEL_OF(GROUP) NAME(BUFFERS, select_parameters p)
{
    EACH_JOB (job) {
        const line_view line = LINE_AT(job);
        const index_t valid = count_valid(&p, line);
        for (int which = 0; which < p.goal.count; which++) {
            const position at = find_position(&p, which, valid);
            const index_t rank = (index_t)at.rank, next = min(rank + 1, valid - 1);
            const word_t lower = valid ? key_of(&p, element_at(&p, line, rank)) : 0;
            const word_t upper = valid ? key_of(&p, element_at(&p, line, next)) : 0;
            write_quantile(&p, line, which, valid, at, lower, upper);
        }
    }
}
